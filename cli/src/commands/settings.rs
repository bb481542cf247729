//! `skillpin settings`.

use anyhow::Result;
use skillpin_api::{Access, SkillSettings, SkillUpdate};

use super::remote::Remote;
use crate::outcome::Outcome;
use crate::registry::{Call, Client, Reference};
use crate::terminal::{self, count, table};

pub const EXAMPLES: &str = "  \
  skillpin settings @acme/draft-notes
  skillpin settings @acme/draft-notes --access private";

/// Show or change a skill's access level and store description
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name
    #[arg(value_parser = Reference::without_version)]
    skill: Reference,
    /// Who may see and download it, in every version
    #[arg(long, value_name = "LEVEL", value_parser = super::access_levels())]
    access: Option<Access>,
    /// What the store shows in place of its own description; empty text removes it
    #[arg(long, value_name = "TEXT")]
    store_description: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { skill, access, store_description, remote }: Args) -> Result<Outcome> {
    let client = remote.client_for(&skill)?;
    if access == Some(Access::Open) {
        warn_of_opening(&client, &skill);
    }
    let mut call = Call::skill(&skill, &["settings"]);
    if access.is_some() || store_description.is_some() {
        call = call.patch(&SkillUpdate { access, store_description });
    }
    let settings: SkillSettings = client.json(&call)?;
    remote.output.print(&settings, |it| {
        table([
            ["access".into(), it.access.id().into()],
            ["description".into(), it.description.clone()],
            ["store description".into(), it.store_description.clone().unwrap_or("(none)".into())],
        ])
    })?;
    Ok(Outcome::Fine)
}

/// The access level is the skill's, so opening it also opens what it has held before.
pub fn warn_of_opening(client: &Client, skill: &Reference) {
    if let Some(detail) =
        client.find(skill).ok().flatten().filter(|it| it.listing.access != Access::Open)
    {
        let versions = count(detail.versions.len(), "existing version");
        terminal::warn(format_args!(
            "opening {skill} opens its {versions}, yanked or not; `skillpin delete` removes one"
        ));
    }
}
