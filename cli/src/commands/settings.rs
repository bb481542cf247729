//! `skillpin settings`.

use anyhow::Result;
use skillpin_api::{Access, SkillSettings, SkillUpdate};

use super::remote::Remote;
use crate::outcome::Outcome;
use crate::registry::{Call, Reference};
use crate::terminal::table;

pub const EXAMPLES: &str = "  \
  skillpin settings @acme/draft-notes
  skillpin settings @acme/draft-notes --access private";

/// Show or change a skill's access level and store description
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name
    #[arg(value_parser = Reference::without_version)]
    skill: Reference,
    /// Who may see and download it
    #[arg(long, value_name = "LEVEL", value_parser = super::access_levels())]
    access: Option<Access>,
    /// What the store shows in place of its own description; empty text removes it
    #[arg(long, value_name = "TEXT")]
    store_description: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { skill, access, store_description, remote }: Args) -> Result<Outcome> {
    let mut call = Call::skill(&skill, &["settings"]);
    if access.is_some() || store_description.is_some() {
        call = call.patch(&SkillUpdate { access, store_description });
    }
    let settings: SkillSettings = remote.client_for(&skill)?.json(&call)?;
    remote.output.print(&settings, |it| {
        table([
            ["access".into(), it.access.id().into()],
            ["description".into(), it.description.clone()],
            ["store description".into(), it.store_description.clone().unwrap_or("(none)".into())],
        ])
    })?;
    Ok(Outcome::Fine)
}
