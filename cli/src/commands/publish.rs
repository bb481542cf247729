//! `skillpin publish`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use skillpin_api::{Access, Listing, PublishOptions, Published};
use skillpin_core::{Digest, Severity, SkillName};

use super::paths::Paths;
use super::settings::warn_of_opening;
use crate::disk::At;
use crate::input::Input;
use crate::outcome::{Outcome, fault};
use crate::registry::{Call, Choice, Client, Reference, Refused, publisher_name};
use crate::terminal::{self, BAD, FAINT, GOOD, Output, count, one_line, visible};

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

/// What happened to one skill.
#[derive(Default, Serialize)]
struct Row {
    path: String,
    status: Status,
    name: Option<SkillName>,
    version: Option<u32>,
    digest: Option<Digest>,
    access: Option<Access>,
    /// In a dry run: what the store would show.
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Listing>,
    /// For a new version of a skill: how many agents follow its latest one.
    #[serde(skip_serializing_if = "Option::is_none")]
    following_agents: Option<u32>,
    error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Published,
    Unchanged,
    Failed,
    /// Not tried, since the registry had already failed.
    #[default]
    Skipped,
}

#[derive(Serialize)]
struct Receipt {
    registry: String,
    publisher: String,
    dry_run: bool,
    skills: Vec<Row>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let client = args.registry.client()?;
    // Packages wait on disk, so that the bytes sent are the bytes checked however many there are.
    let spool = tempfile::tempdir()?;
    let (mut rows, mut outcome) =
        args.paths.find()?.collect(|input| prepare(&input, spool.path()))?;
    ensure!(
        rows.len() <= 1 || args.store_description.is_none(),
        "--store-description is for one skill, and there are {}",
        rows.len()
    );
    refuse_namesakes(&mut rows);
    outcome.worsen(Outcome::fault_if(rows.iter().any(|row| row.status == Status::Failed)));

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

fn prepare(input: &Input, spool: &Path) -> Result<Row> {
    let row = Row { path: input.skill.path().into(), ..Row::default() };
    match input.valid() {
        Ok((package, name)) => {
            let file = spool.join(package.digest().hex());
            fs::write(&file, package.bytes()).at("write", &file)?;
            Ok(Row { name: Some(name), digest: Some(package.digest()), ..row })
        }
        Err(error) => Ok(Row { status: Status::Failed, error: Some(error.to_string()), ..row }),
    }
}

/// Two different skills of one name would replace each other on every run, so neither is sent.
fn refuse_namesakes(rows: &mut [Row]) {
    let mut variants: HashMap<_, HashMap<_, _>> = HashMap::new();
    for row in rows.iter().filter(|row| row.name.is_some()) {
        variants.entry(row.name.clone()).or_default().insert(row.digest, row.path.clone());
    }
    for row in rows {
        let mut namesakes = variants.get(&row.name).into_iter().flatten();
        if let Some((_, other)) = namesakes.find(|(digest, _)| **digest != row.digest) {
            let error = format!("{} has the name of a different skill, {other}", row.path);
            terminal::error(visible(&error));
            (row.status, row.error) = (Status::Failed, Some(error));
        }
    }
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

fn reach(followers: Option<u32>) -> String {
    let agents = followers.filter(|agents| *agents > 0);
    let agents = agents.map(|agents| count(agents as usize, "following agent"));
    agents.map(|agents| format!(", which affects {agents}")).unwrap_or_default()
}

fn text(receipt: &Receipt) -> String {
    let published = if receipt.dry_run { "to publish" } else { "published" };
    let kinds = [
        (Status::Published, published, GOOD),
        (Status::Unchanged, "unchanged", FAINT),
        (Status::Failed, "failed", BAD),
        (Status::Skipped, "not tried", BAD),
    ];
    let place = format!("{}/@{}", receipt.registry, visible(&receipt.publisher));
    let mut text = String::new();
    let mut counts = Vec::new();
    for (status, word, style) in kinds {
        let rows: Vec<_> = receipt.skills.iter().filter(|row| row.status == status).collect();
        for row in &rows {
            let what = match (status, &row.name, row.digest) {
                (Status::Published | Status::Unchanged, Some(name), Some(digest)) => {
                    let version =
                        row.version.map(|number| format!("@{number}")).unwrap_or_default();
                    let reach = reach(row.following_agents);
                    format!("@{}/{name}{version} {digest}{reach}", receipt.publisher)
                }
                _ => row.path.clone(),
            };
            text += &format!("{style}{word}{style:#} {}\n", visible(&what));
            if let (Status::Published, Some(name), Some(access)) = (status, &row.name, row.access) {
                let shown = row.preview.as_ref().map(|listing| one_line(&listing.description));
                let shown = shown.unwrap_or_else(|| format!("{place}/{name}"));
                text += &format!("  {}: {shown}\n", access.id());
            }
        }
        counts.extend((!rows.is_empty()).then(|| format!("{} {word}", rows.len())));
    }
    let skills = count(receipt.skills.len(), "skill");
    let dry = if receipt.dry_run { " This was a dry run." } else { "" };
    text + &format!("{skills} for {place}: {}.{dry}\n", counts.join(", "))
}
