//! `skillpin join`.

use anyhow::{Result, anyhow};
use skillpin_api::{Join, Joined};

use super::whoami::Identity;
use crate::client::{Address, Call, Client, Logins, Refused, RegistryArg, Token, fresh_key};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin join https://skills.example.com/join/SECRET --name ada     A new account
  skillpin join https://skills.example.com/join/SECRET                With your current account
  skillpin join https://skills.example.com --name ada                 Without an invitation";

/// Accept an invitation or sign up, and save the login
#[derive(clap::Args)]
pub struct Args {
    /// The invitation link, or the URL of a registry with open sign-up
    link: String,
    /// The name for a new account
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { link, name, output }: Args) -> Result<ExitStatus> {
    let (address, path) = Address::split(&link)?;
    // An invitation works only once, so check first that the login file can be written.
    let mut logins = Logins::load()?;
    let key = logins.joining.get_or_insert(fresh_key()?).clone();
    logins.save()?;
    let mut client = RegistryArg::default().client_for(&address)?;
    // Send no token for a new account, or if the saved one is dead, as in account recovery.
    if name.is_some() || (client.has_token() && client.me().is_err()) {
        client = Client::new(address.clone(), None)?;
    }
    let invitation = path.rsplit('/').next().filter(|secret| !secret.is_empty()).map(String::from);
    let is_nameless = name.is_none();
    let joined = client
        .json(&Call::api(&["join"]).post(&Join { invitation, name }).with_idempotency_key(&key));
    let joined: Joined = joined.map_err(|error| match Refused::status_of(&error) {
        Some(400) if is_nameless => anyhow!("{error} Pass it as --name NAME."),
        Some(400..500) => error,
        _ => error.context("it is not known whether you have joined; run the same command again"),
    })?;
    logins.joining = None;
    if let Some(token) = joined.token.as_deref().map(Token::new).transpose()? {
        // Print the token too: a later login or logout would delete the only copy.
        let secret = visible(joined.token.as_deref().unwrap_or_default());
        terminal::tell(&format!("Keep this token, which also signs in to the site: {secret}\n"));
        logins.add(address.clone(), token.clone())?;
        client = Client::new(address, Some(token))?;
    } else {
        logins.save()?;
    }
    output.print(&Identity::ask(&client)?, Identity::text)?;
    Ok(ExitStatus::Success)
}
