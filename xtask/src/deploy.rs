//! A registry on Cloudflare, from the build that `serve` runs.

use anyhow::Result;

use crate::build::{self, Part};
use crate::shell::{Run, command};

#[derive(clap::Args)]
pub struct Options {
    /// What the Worker, its database and its bucket are called [default: skillpin]
    #[arg(long)]
    name: Option<String>,
    /// Serve it at this host name, which must be in one of the account's zones
    #[arg(long, value_name = "HOST")]
    domain: Option<String>,
    /// Replace the operator's token, which ends the operator's other tokens and sessions
    #[arg(long)]
    new_token: bool,
    /// Rehearse on this machine, with no account and no network
    #[arg(long)]
    dry_run: bool,
}

pub fn run(Options { name, domain, new_token, dry_run }: Options) -> Result<()> {
    build::parts(&[Part::Worker, Part::Islands, Part::Embed])?;
    command("node worker/deploy/deploy.mjs")
        .args(name.map(|name| format!("--name={name}")))
        .args(domain.map(|domain| format!("--domain={domain}")))
        .args(new_token.then_some("--new-token"))
        .args(dry_run.then_some("--dry-run"))
        .run()
}
