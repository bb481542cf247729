//! A registry on Cloudflare, from the build that `serve` runs.

use anyhow::Result;

use crate::build;
use crate::shell::{Run, command};

#[derive(clap::Args)]
pub struct Options {
    /// What the Worker, its database and its bucket are called [default: skillpin]
    #[arg(long)]
    name: Option<String>,
    /// Add this host name, which must be in one of the account's zones, to where it is served
    #[arg(long, value_name = "HOST")]
    domain: Option<String>,
    /// Take that host name even from a DNS record or from another Worker
    #[arg(long, requires = "domain")]
    take_over: bool,
    /// Open or close its address on workers.dev, which the rules of a zone do not cover
    #[arg(long, value_name = "STATE", value_parser = ["on", "off"])]
    workers_dev: Option<String>,
    /// Replace the operator's token, which ends the operator's other tokens and sessions
    #[arg(long)]
    new_token: bool,
    /// Rehearse on this machine, with no account and no network
    #[arg(long)]
    dry_run: bool,
}

pub fn run(options: Options) -> Result<()> {
    let Options { name, domain, take_over, workers_dev, new_token, dry_run } = options;
    build::parts(&build::SITE)?;
    command("node worker/deploy/deploy.mjs")
        .args(name.map(|name| format!("--name={name}")))
        .args(domain.map(|domain| format!("--domain={domain}")))
        .args(take_over.then_some("--take-over"))
        .args(workers_dev.map(|state| format!("--workers-dev={state}")))
        .args(new_token.then_some("--new-token"))
        .args(dry_run.then_some("--dry-run"))
        .run()
}
