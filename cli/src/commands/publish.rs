//! `skillpin publish`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use skillpin_api::Access;
use skillpin_core::{Digest, Severity, SkillName};

use crate::disk::At;
use crate::input::{Input, Inputs};
use crate::outcome::{Outcome, fault};
use crate::registry::{Choice, Client, Refused};
use crate::terminal::{self, BAD, FAINT, GOOD, Output, count, visible};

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
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Whose skills these are [default: the token's only publisher]
    #[arg(long, short, value_name = "NAME", env = "SKILLPIN_PUBLISHER", alias = "as")]
    publisher: Option<String>,
    /// Make a new version of a skill whose name is taken
    #[arg(long)]
    replace: bool,
    /// Who may see and download it [default: listed, or what the skill has]
    #[arg(long, value_name = "LEVEL", value_parser = super::access_levels())]
    access: Option<Access>,
    /// Say what would happen, and upload nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    registry: Choice,
    #[command(flatten)]
    output: Output,
}

/// What happened to one skill.
#[derive(Serialize)]
struct Row {
    path: String,
    status: Status,
    name: Option<SkillName>,
    /// `None` for a version that a dry run would make.
    version: Option<u32>,
    digest: Option<Digest>,
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Published,
    Unchanged,
    Failed,
    /// Not tried, since the registry had already failed.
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
        Inputs::find(&args.paths)?.collect(|input| prepare(&input, spool.path()))?;
    refuse_namesakes(&mut rows);
    outcome.worsen(Outcome::fault_if(rows.iter().any(|row| row.status == Status::Failed)));

    let publisher = client.publisher(args.publisher.as_deref())?;
    let bar = terminal::progress("Publishing", rows.len());
    for row in &mut rows {
        if let (Status::Skipped, Some(name), Some(digest)) = (row.status, &row.name, row.digest) {
            bar.set_message(name.to_string());
            let sent = if args.dry_run {
                foresee(&client, &publisher, name, digest, args.replace)
            } else {
                send(&client, &publisher, &spool.path().join(digest.hex()), &args)
            };
            match sent {
                Ok(done) => (row.status, row.version) = done,
                Err(error) => {
                    let error = explain(error, &publisher, name);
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
    let path = input.skill.path().into();
    let row =
        Row { path, status: Status::Skipped, name: None, version: None, digest: None, error: None };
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

fn send(
    client: &Client,
    publisher: &str,
    file: &Path,
    args: &Args,
) -> Result<(Status, Option<u32>)> {
    let package = fs::read(file).at("read", file)?;
    let reply = client.publish(publisher, &package, args.replace, args.access)?;
    if reply.digest != Digest::of(&package) {
        return Err(fault!("the registry stored {}, which is not what was sent", reply.digest));
    }
    Ok((if reply.created { Status::Published } else { Status::Unchanged }, Some(reply.version)))
}

fn foresee(
    client: &Client,
    publisher: &str,
    name: &SkillName,
    digest: Digest,
    replace: bool,
) -> Result<(Status, Option<u32>)> {
    match client.listing(publisher, name)?.map(|detail| detail.listing.version) {
        Some(latest) if latest.digest == digest => Ok((Status::Unchanged, Some(latest.number))),
        Some(_) if !replace => Err(taken(publisher, name)),
        _ => Ok((Status::Published, None)),
    }
}

fn taken(publisher: &str, name: &SkillName) -> anyhow::Error {
    fault!(
        "@{publisher}/{name} already exists with other content; pass --replace to make a new version"
    )
}

/// A refusal in this command's terms.
fn explain(error: anyhow::Error, publisher: &str, name: &SkillName) -> anyhow::Error {
    let Some(problem) = error.downcast_ref().and_then(|it: &Refused| it.problem.as_ref()) else {
        return error;
    };
    if problem.code == "name_taken" {
        return taken(publisher, name);
    }
    let findings = problem.report.iter().flat_map(|it| &it.skills).flat_map(|it| &it.findings);
    let errors = findings.filter(|finding| finding.severity == Severity::Error);
    let errors: String = errors.map(|it| format!("\n  {}", visible(&it.message))).collect();
    if errors.is_empty() {
        error.context(format!("@{publisher}/{name}"))
    } else {
        fault!("@{publisher}/{name}: {error}{errors}")
    }
}

fn text(receipt: &Receipt) -> String {
    let published = if receipt.dry_run { "to publish" } else { "published" };
    let kinds = [
        (Status::Published, published, GOOD),
        (Status::Unchanged, "unchanged", FAINT),
        (Status::Failed, "failed", BAD),
        (Status::Skipped, "not tried", BAD),
    ];
    let mut text = String::new();
    let mut counts = Vec::new();
    for (status, word, style) in kinds {
        let rows: Vec<_> = receipt.skills.iter().filter(|row| row.status == status).collect();
        for row in &rows {
            let what = match (status, &row.name, row.digest) {
                (Status::Published | Status::Unchanged, Some(name), Some(digest)) => {
                    let version =
                        row.version.map(|number| format!("@{number}")).unwrap_or_default();
                    format!("@{}/{name}{version} {digest}", receipt.publisher)
                }
                _ => row.path.clone(),
            };
            text += &format!("{style}{word}{style:#} {}\n", visible(&what));
        }
        counts.extend((!rows.is_empty()).then(|| format!("{} {word}", rows.len())));
    }
    let skills = count(receipt.skills.len(), "skill");
    let dry = if receipt.dry_run { " This was a dry run." } else { "" };
    let place = format!("{}/@{}", receipt.registry, visible(&receipt.publisher));
    text + &format!("{skills} for {place}: {}.{dry}\n", counts.join(", "))
}
