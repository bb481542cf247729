//! `skillpin logout`.

use anyhow::Result;

use crate::outcome::Outcome;
use crate::registry::{Address, Choice, Logins};
use crate::terminal;

pub const EXAMPLES: &str = "  \
  skillpin logout                               The default registry's token
  skillpin logout https://skills.example.com    Another's";

/// Forget a saved token
///
/// The token itself stays good until it is revoked.
#[derive(clap::Args)]
pub struct Args {
    /// The registry
    #[arg(value_name = "URL", conflicts_with = "registry")]
    url: Option<Address>,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: Args) -> Result<Outcome> {
    let address = args.url.map_or_else(|| args.choice.address(), Ok)?;
    let mut logins = Logins::load()?;
    if logins.registries.remove(&address).is_none() {
        terminal::print(&format!("No token is saved for {address}.\n"))?;
        return Ok(Outcome::Fine);
    }
    logins.default.take_if(|default| *default == address);
    logins.save()?;
    terminal::print(&format!("Forgot the token for {address}.\n"))?;
    Ok(Outcome::Fine)
}
