//! `skillpin log`.

mod audit;
mod pins;
mod record;

use anyhow::Result;
use serde_json::json;
use skillpin_log::Claim;

use crate::client::Reference;
use crate::commands::args::Remote;
use crate::project::Project;
use crate::system::exit::ExitStatus;
use crate::upstream::log::Witness;

pub const EXAMPLES: &str = "  \
  skillpin log show                       The registry's key, and the size of its log
  skillpin log show @acme/draft-notes@3   One version's entry
  skillpin log check                      Are this project's pins in their logs?
  skillpin log audit -p acme --source acme/skills --record published.txt
  skillpin log trust KEY                  Go on after the operator has confirmed a change";

/// Check a registry's transparency log
///
/// `add` and `update` check it by themselves.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check the log, and print its key and size, or a version's entry
    Show {
        /// @publisher/name, with an optional @VERSION
        skill: Option<Reference>,
    },
    Check(pins::Check),
    Audit(audit::Args),
    Trust(pins::Trust),
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    match action {
        Action::Show { skill } => show(skill.as_ref(), &remote),
        Action::Check(args) => pins::check(&args, &remote),
        Action::Audit(args) => audit::run(&args, &remote),
        Action::Trust(args) => pins::trust(&args, &remote),
    }
}

fn show(skill: Option<&Reference>, remote: &Remote) -> Result<ExitStatus> {
    let client = skill.map_or_else(|| remote.client(), |skill| remote.client_for(skill))?;
    let claim = |skill: &Reference| {
        let (_, version) = client.resolve(skill)?;
        let (publisher, name) = (skill.publisher.clone(), skill.name.clone());
        let digest = client.digest_of(skill, &version)?;
        anyhow::Ok(Claim { publisher, name, version: version.number, digest })
    };
    let claims = Vec::from_iter(skill.map(claim).transpose()?);
    let seen = Witness::open(&client, &Project::current(false)?.lock()?)?.prove(&claims)?;
    let (key, size, entry) = (&seen.checkpoint.key, seen.root.size, seen.entries.first());
    let result = json!({
        "registry": client.address, "key": key, "checkpoint": seen.checkpoint.note, "size": size,
        "position": entry.map(|it| it.position), "entry": entry.map(|it| &it.change),
    });
    let entry = entry.map(|it| format!("\nEntry {}: {}", it.position, it.change));
    let (address, entry) = (&client.address, entry.unwrap_or_default());
    remote.done(&result, &format!("The log of {address}\nEntries: {size}\nKey: {key}{entry}"))
}
