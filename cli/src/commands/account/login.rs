//! `skillpin login`.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::whoami::Identity;
use crate::client::{Address, Client, Logins, RegistryArg, Token};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output};

pub const EXAMPLES: &str = "  \
  skillpin login https://skills.example.com               Asks for the token
  skillpin login https://skills.example.com < token.txt   Reads it from standard input";

/// Save a token for a registry, and make it the default
///
/// The token is stored in a file that only you can read, and is sent only to that registry.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's URL
    #[arg(value_name = "URL", conflicts_with = "registry")]
    url: Option<Address>,
    /// The token. Other users can see command arguments, so prefer the prompt or standard input
    #[arg(long, value_name = "TOKEN")]
    token: Option<String>,
    #[command(flatten)]
    choice: RegistryArg,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let address = args.url.map_or_else(|| args.choice.address(), Ok)?;
    if address.is_exposed() {
        terminal::warn(format_args!("{address} is not HTTPS, so the network can read the token"));
    }
    let token = Token::new(&match args.token {
        Some(token) => token,
        None if io::stdin().is_terminal() => {
            rpassword::prompt_password(format!("Token for {address}: "))?
        }
        None => io::stdin().lines().next().transpose()?.unwrap_or_default(),
    })?;
    let identity = Identity::ask(&Client::new(address.clone(), Some(token.clone()))?)?;
    Logins::load()?.add(address, token)?;
    args.output.print(&identity, Identity::text)?;
    Ok(ExitStatus::Success)
}
