//! `skillpin login`.

use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Result, ensure};
use skillpin_api::{DeviceRequest, Scope};

use super::whoami::Identity;
use crate::client::{Address, Client, Logins, PendingLogin, RegistryArg, Token};
use crate::commands::args::api_words;
use crate::system::browser;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output, STRONG, visible};

pub const EXAMPLES: &str = "  \
  skillpin login https://skills.example.com                Opens the browser
  skillpin login https://skills.example.com --no-browser   Prints an address and a code
  skillpin login https://skills.example.com < token.txt    Saves a token that you have";

/// Sign in to a registry in the browser, and make it the default
///
/// The token is stored in a file that only you can read, and is sent only to that registry.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's URL
    #[arg(value_name = "URL", conflicts_with = "registry")]
    url: Option<Address>,
    /// Only print the address and the code, to approve on another device
    #[arg(long, conflicts_with_all = ["paste", "token"])]
    no_browser: bool,
    /// What the login may do; may be repeated [default: all that you may]
    #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',')]
    #[arg(value_parser = api_words::<Scope>(Scope::ALL.iter().map(|scope| scope.id())))]
    #[arg(conflicts_with_all = ["paste", "token"])]
    scopes: Vec<Scope>,
    /// Ask for a token that you have, instead of using the browser
    #[arg(long, conflicts_with = "token")]
    paste: bool,
    /// A token that you have. Other users can see command arguments, so prefer standard input
    #[arg(long, value_name = "TOKEN")]
    token: Option<String>,
    #[command(flatten)]
    choice: RegistryArg,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let address = args.url.clone().map_or_else(|| args.choice.address(), Ok)?;
    if address.is_exposed() {
        terminal::warn(format_args!("{address} is not HTTPS, so the network can read the token"));
    }
    let token = match given(&args, &address)? {
        Some(token) => token,
        None => from_browser(&args, &address)?,
    };
    let token = Token::new(&token)?;
    let identity = Identity::ask(&Client::new(address.clone(), Some(token.clone()))?)?;
    Logins::load()?.add(address, token)?;
    args.output.print(&identity, Identity::text)?;
    Ok(ExitStatus::Success)
}

/// The token that the user already has, or `None` to get one in the browser.
fn given(args: &Args, address: &Address) -> Result<Option<String>> {
    if args.token.is_some() || args.no_browser {
        return Ok(args.token.clone());
    } else if terminal::can_ask() {
        return args.paste.then(|| prompt(address)).transpose();
    }
    let line = io::stdin().lines().next().transpose()?;
    ensure!(line.is_none() || args.scopes.is_empty(), "--scope cannot change a token that exists");
    // In a CI job, no input means that a secret is missing, and nobody would open the page.
    let needs_token = args.paste || env::var_os("CI").is_some_and(|value| !value.is_empty());
    Ok(line.or_else(|| needs_token.then(String::new)))
}

fn prompt(address: &Address) -> Result<String> {
    Ok(rpassword::prompt_password(format!("Token for {address}: "))?)
}

/// Nothing is saved before the end, so Ctrl-C needs no handler.
fn from_browser(args: &Args, address: &Address) -> Result<String> {
    // Find out now if the token could not be saved.
    Logins::load()?;
    let client = Client::new(address.clone(), None)?;
    let wanted = DeviceRequest {
        client_id: DeviceRequest::CLIENT_ID.into(),
        scope: Scope::joined(&args.scopes),
        device_name: machine_name().unwrap_or_default(),
    };
    let Some(login) = PendingLogin::start(&client, &wanted)? else {
        let lack = format!("{address} has no sign-in by browser, so it may be an older registry");
        ensure!(terminal::can_ask(), "{lack}; give a token on standard input");
        terminal::warn(lack);
        return prompt(address);
    };

    let (code, page) = (visible(login.user_code()), &login.short_page);
    let how = if !args.no_browser && browser::open(&login.page) {
        format!("Approve it in the browser. If none has opened, enter the code at {page}")
    } else {
        format!("Enter it in a browser on any device, at {page}")
    };
    terminal::tell(&format!(
        "Your code is {STRONG}{code}{STRONG:#}\n{how}\nWaiting for your approval. Ctrl-C cancels.\n"
    ));
    let granted = login.wait()?;
    if let Some(seconds) = granted.expires_in {
        let end = SystemTime::now() + Duration::from_secs(seconds.into());
        let end = humantime::format_rfc3339_seconds(end);
        terminal::tell(&format!("The login expires at {end}, with all that you create with it.\n"));
    }
    Ok(granted.access_token)
}

fn machine_name() -> Option<String> {
    String::from_utf8(Command::new("hostname").output().ok()?.stdout).ok()
}
