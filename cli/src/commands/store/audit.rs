//! `skillpin audit`.

use anyhow::Result;
use skillpin_api::AuditEvent;

use crate::client::{Call, publisher_name};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin audit --publisher acme         Its publishes, grants and deletions
  skillpin audit                          Your own account's log";

/// Show an audit log, newest first
#[derive(clap::Args)]
pub struct Args {
    /// Show this publisher's log [default: your own account's]
    #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    /// The maximum number of events to list
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { publisher, limit, remote }: Args) -> Result<ExitStatus> {
    let call = match &publisher {
        Some(publisher) => Call::api(&["publishers", publisher, "audit"]),
        None => Call::api(&["audit"]),
    };
    let events = remote.client()?.items(&call, limit)?;
    remote.list(&events, ["TIME", "WHO", "ACTION", "SUBJECT", "DETAIL"], |it: &AuditEvent| {
        [&it.at, &it.actor, &it.action, &it.subject, &it.detail].map(String::clone)
    })
}
