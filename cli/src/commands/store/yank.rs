//! `skillpin yank`.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use skillpin_api::Yank;

use crate::client::{Call, Reference};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin yank @acme/draft-notes@3 --reason broken
  skillpin yank @acme/draft-notes@3 --block --reason \"leaks tokens\"
  skillpin yank @acme/draft-notes@3 --undo";

/// Withdraw a version without breaking existing pins
///
/// A yanked version is never the latest, and cannot be newly added.
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name@VERSION
    skill: Reference,
    /// The reason, shown to anyone who can see the listing
    #[arg(long, value_name = "TEXT", required_unless_present = "undo")]
    reason: Option<String>,
    /// For a harmful version: pins cannot fetch it, agents do not load it, and `install` fails
    #[arg(long, conflicts_with = "undo")]
    block: bool,
    /// Restore a yanked or blocked version
    #[arg(long, conflicts_with = "reason")]
    undo: bool,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { skill, reason, block, remote, .. }: Args) -> Result<ExitStatus> {
    ensure!(skill.version.is_some(), "name the version, as in {skill}@3");
    let client = remote.client_for(&skill)?;
    let number = client.number_of(&skill)?;
    let call = Call::skill(&skill, &["versions", &number.to_string(), "yank"]);
    let fetched = reason.as_ref().and_then(|_| super::fetches::tell(&client, &skill, Some(number)));
    let (call, did) = match reason.clone() {
        Some(reason) => {
            (call.put(&Yank { reason, block }), if block { "Blocked" } else { "Yanked" })
        }
        None => (call.delete(), "Put back"),
    };
    client.bytes(&call).with_context(|| skill.to_string())?;
    let result = json!({
        "skill": skill.skill(), "version": number, "yanked": reason, "blocked": block,
        "fetched": fetched,
    });
    remote.done(&result, &format!("{did} {}@{number}.", skill.skill()))
}
