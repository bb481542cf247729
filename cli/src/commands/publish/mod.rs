//! `skillpin publish`.

mod prepare;
mod receipt;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use prepare::prepare;
use receipt::{Receipt, Status, reach, text};
use skillpin_api::{Access, PublishOptions, Published};
use skillpin_core::{Digest, Severity};

use super::paths::Paths;
use super::settings::warn_of_opening;
use crate::disk::At;
use crate::outcome::{Outcome, fault};
use crate::registry::{Call, Choice, Client, Reference, Refused, publisher_name};
use crate::terminal::{self, Output, one_line, visible};

pub const EXAMPLES: &str = "  \
  skillpin publish draft-notes --publisher acme     Becomes @acme/draft-notes
  skillpin publish draft-notes --replace            A new version of it
  skillpin publish . --replace --dry-run            What publishing a repository would do
  skillpin publish skills --access open             Anyone may download these";

/// Publish a skill, or every skill of a repository
///
/// A skill that equals its latest version is left as it is, so an interrupted run can be repeated.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Whose skills these are [default: the token's only publisher]
    #[arg(long, short, value_name = "NAME", env = "SKILLPIN_PUBLISHER", alias = "as")]
    #[arg(value_parser = publisher_name)]
    publisher: Option<String>,
    /// Make a new version of a skill whose name is taken
    #[arg(long)]
    replace: bool,
    /// Who may see and download it [default: listed, or what the skill has]
    #[arg(long, value_name = "LEVEL", value_parser = super::access_levels())]
    access: Option<Access>,
    /// What the store shows in place of the skill's own description; for one skill only
    #[arg(long, value_name = "TEXT")]
    store_description: Option<String>,
    /// Have the registry say what would happen and what the store would show, and store nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    registry: Choice,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Outcome> {
    let client = args.registry.client()?;
    // Packages wait on disk, so that the bytes sent are the bytes checked however many there are.
    let spool = tempfile::tempdir()?;
    let (mut rows, mut outcome) = prepare(&args.paths, spool.path())?;
    ensure!(
        rows.len() <= 1 || args.store_description.is_none(),
        "--store-description is for one skill, and there are {}",
        rows.len()
    );

    let publisher = client.publisher(args.publisher.as_deref())?;
    let call = Call::api(&["publishers", &publisher, "skills"]).query(&PublishOptions {
        replace: args.replace,
        access: args.access,
        store_description: args.store_description,
        dry_run: args.dry_run,
    });
    let bar = terminal::progress("Publishing", rows.len());
    for row in &mut rows {
        if let (Status::Skipped, Some(name), Some(digest)) = (row.status, &row.name, row.digest) {
            bar.set_message(name.to_string());
            let skill: Reference = format!("@{publisher}/{name}").parse()?;
            let followers = || client.usage(&skill).ok().map(|usage| usage.following());
            if args.access == Some(Access::Open) {
                bar.suspend(|| warn_of_opening(&client, &skill));
            }
            let yanked = || yanked_twin(&client, &skill, digest);
            match send(&client, call.clone(), &spool.path().join(digest.hex())) {
                Ok(reply) => {
                    row.status = if reply.created { Status::Published } else { Status::Unchanged };
                    (row.version, row.access) = (Some(reply.version), Some(reply.access));
                    row.preview = reply.preview;
                    if reply.created && reply.version > 1 {
                        row.following_agents = followers();
                        bar.suspend(|| yanked().map(terminal::warn));
                    }
                }
                Err(error) => {
                    let error = explain(error, &skill, followers, yanked);
                    (row.status, row.error) = (Status::Failed, Some(format!("{error:#}")));
                    let failure = bar.suspend(|| Outcome::report(&error));
                    outcome.worsen(failure);
                    if failure == Outcome::Failure {
                        break;
                    }
                }
            }
        }
        bar.inc(1);
    }
    drop(bar);
    let registry = client.address.to_string();
    args.output
        .print(&Receipt { registry, publisher, dry_run: args.dry_run, skills: rows }, text)?;
    Ok(outcome)
}

fn send(client: &Client, call: Call, file: &Path) -> Result<Published> {
    let package = fs::read(file).at("read", file)?;
    let reply: Published = client.json(&call.upload(&package))?;
    if reply.digest != Digest::of(&package) {
        return Err(fault!("the registry computed {}, which is not what was sent", reply.digest));
    }
    Ok(reply)
}

/// Says so if these bytes are those of a yanked version.
fn yanked_twin(client: &Client, skill: &Reference, digest: Digest) -> Option<String> {
    let mut twins = client.find(skill).ok()??.versions.into_iter().filter(|it| it.digest == digest);
    let (number, reason) = twins.find_map(|it| Some((it.number, it.yanked?)))?;
    Some(format!("this equals {skill}@{number}, which is yanked ({})", one_line(&reason)))
}

/// A refusal in this command's terms.
fn explain(
    error: anyhow::Error,
    skill: &Reference,
    followers: impl Fn() -> Option<u32>,
    yanked: impl Fn() -> Option<String>,
) -> anyhow::Error {
    let Some(problem) = error.downcast_ref().and_then(|it: &Refused| it.problem.as_ref()) else {
        return error;
    };
    if problem.code == "name_taken" {
        let why = yanked().unwrap_or_else(|| format!("{skill} already exists with other content"));
        return fault!("{why}; pass --replace to make a new version{}", reach(followers()));
    }
    let findings = problem.report.iter().flat_map(|it| &it.skills).flat_map(|it| &it.findings);
    let errors = findings.filter(|finding| finding.severity == Severity::Error);
    let errors: String = errors.map(|it| format!("\n  {}", visible(&it.message))).collect();
    if errors.is_empty() {
        error.context(skill.to_string())
    } else {
        fault!("{skill}: {error}{errors}")
    }
}
