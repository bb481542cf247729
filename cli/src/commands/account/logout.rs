//! `skillpin logout`.

use anyhow::Result;
use serde_json::json;

use crate::client::{Address, Logins, RegistryArg};
use crate::system::exit::ExitStatus;
use crate::system::terminal::Output;

pub const EXAMPLES: &str = "  \
  skillpin logout                               The default registry's token
  skillpin logout https://skills.example.com    Another registry's token";

/// Forget a saved token
///
/// The token stays valid until it is revoked.
#[derive(clap::Args)]
pub struct Args {
    /// The registry's URL
    #[arg(value_name = "URL", conflicts_with = "registry")]
    url: Option<Address>,
    #[command(flatten)]
    choice: RegistryArg,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let address = args.url.map_or_else(|| args.choice.address(), Ok)?;
    let mut logins = Logins::load()?;
    let forgotten = logins.registries.remove(&address).is_some();
    if forgotten {
        logins.default.take_if(|default| *default == address);
        logins.save()?;
    }
    let words = if forgotten { "Forgot the token" } else { "No token is saved" };
    let result = json!({ "registry": address, "forgotten": forgotten });
    args.output.print(&result, |_| format!("{words} for {address}.\n"))?;
    Ok(ExitStatus::Success)
}
