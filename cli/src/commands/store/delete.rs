//! `skillpin delete`.

use anyhow::Result;
use serde_json::json;

use crate::client::{Call, Reference};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Consent, count};

pub const EXAMPLES: &str = "  \
  skillpin delete @acme/draft-notes@3     One version
  skillpin delete @acme/draft-notes       Every version";

/// Delete a version or a whole skill
///
/// This breaks every pin of it. `skillpin yank` withdraws a version without breaking pins.
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name, optionally with @VERSION
    skill: Reference,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { skill, consent, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client_for(&skill)?;
    let (detail, version) = client.resolve(&skill)?;
    let name = skill.skill();
    let (call, what, versions) = if skill.version.is_some() {
        let call = Call::skill(&skill, &["versions", &version.number.to_string()]);
        (call, format!("{name}@{}", version.number), vec![version.number])
    } else {
        let all = detail.versions.iter().map(|version| version.number).collect();
        (Call::skill(&skill, &[]), format!("every version of {name}"), all)
    };
    let number = skill.version.map(|_| version.number);
    let agents = client.usage(&skill)?.loading(number);
    let fetched = super::fetches::tell(&client, &skill, number);
    if agents > 0 {
        terminal::tell(&format!("This affects {}.\n", count(agents as usize, "agent")));
    }
    consent.ask(&format!("Delete {what} for good?"))?;
    client.bytes(&call.delete())?;
    let receipt =
        json!({ "skill": name, "deleted": versions, "agents": agents, "fetched": fetched });
    remote.done(&receipt, &format!("Deleted {what}."))
}
