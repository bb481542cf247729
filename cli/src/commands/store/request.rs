//! `skillpin request`.

use anyhow::Result;
use skillpin_api::{AccessRequest, NewAccessRequest};

use crate::client::{Call, Reference};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  skillpin request @acme/draft-notes --message \"For the docs team\"";

/// Ask a skill's publisher for access to it
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name
    skill: Reference,
    /// Who you are, and why you want the skill
    #[arg(long, short, value_name = "TEXT")]
    message: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { skill, message, remote }: Args) -> Result<ExitStatus> {
    let asking = NewAccessRequest { message: message.unwrap_or_default() };
    let call = Call::skill(&skill, &["requests"]).post(&asking);
    let request: AccessRequest = remote.client_for(&skill)?.json(&call)?;
    let sentence =
        format!("Asked for {}. `skillpin requests sent` shows the answer.", skill.skill());
    remote.done(&request, &sentence)
}
