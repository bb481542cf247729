//! `skillpin diff`.

use anyhow::Result;
use serde_json::json;

use crate::client::{Reference, Selector};
use crate::commands::args::Remote;
use crate::skill::convert::risks_between;
use crate::skill::diff;
use crate::skill::report::risks::new_in_version;
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin diff @acme/draft-notes 1 3     From version 1 to version 3
  skillpin diff @acme/draft-notes 2       From version 2 to the latest";

/// Show what changed between two versions of a skill
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name
    #[arg(value_parser = Reference::without_version)]
    skill: Reference,
    /// The older version
    from: u32,
    /// The newer version [default: the latest]
    to: Option<u32>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let client = args.remote.client_for(&args.skill)?;
    let (_, to) = client.resolve(&args.skill.at(args.to.map(Selector::Number)))?;
    let (_, from) = client.resolve(&args.skill.at(Some(Selector::Number(args.from))))?;
    let package = |version| client.package(&args.skill, client.digest_of(&args.skill, version)?);
    let (old, new) = (package(&from)?, package(&to)?);
    let files = diff::packages(Some(&old), &new);
    let risks = risks_between(args.skill.name.as_str(), Some(&old), &new);
    let result = json!({ "from": from.number, "to": to.number, "risks": risks, "files": files });
    args.remote.output.print(&result, |_| new_in_version(&risks) + &diff::for_review(&files))?;
    Ok(ExitStatus::Success)
}
