//! `skillpin install`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::Digest;

use crate::lock::{Entry, Pin};
use crate::outcome::Outcome;
use crate::project::{Held, Project, Whose, Writer};
use crate::sources::Supply;
use crate::terminal::{self, BAD, DOUBTFUL, FAINT, GOOD, Output, in_words, visible};

pub const EXAMPLES: &str = "  \
  skillpin install                        Every pinned skill that is missing
  skillpin install --offline              From the cache alone
  skillpin install draft-notes --force    Discard the local edits to one";

/// Restore exactly the digests that the lock pins
///
/// It never changes the lock.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Discard local edits, and left-out files such as node_modules
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    supply: Supply,
    #[command(flatten)]
    whose: Whose,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Row {
    name: String,
    source: String,
    digest: Option<Digest>,
    status: Status,
    /// The folders that were written.
    paths: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Installed,
    Unchanged,
    Failed,
    /// The `skills` CLI keeps it.
    Skipped,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = args.whose.project()?;
    project.ensure_locked()?;
    let writer = Writer::open(&project)?;
    let lock = project.lock()?;
    let entries = lock.select(&args.names)?;
    let results = terminal::in_parallel("Installing", &entries, |entry| {
        entry.pin.as_ref().map(|pin| stage(&args, &project, &writer, entry, pin))
    })?;
    writer.commit(&lock)?;

    let (mut rows, mut outcome) = (Vec::new(), Outcome::Fine);
    for (entry, result) in entries.into_iter().zip(results) {
        let (status, paths, error) = match result {
            None => (Status::Skipped, Vec::new(), None),
            Some(Ok(paths)) if paths.is_empty() => (Status::Unchanged, paths, None),
            Some(Ok(paths)) => (Status::Installed, paths, None),
            Some(Err(error)) => {
                outcome.worsen(Outcome::report(&error));
                (Status::Failed, Vec::new(), Some(format!("{error:#}")))
            }
        };
        let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
        rows.push(Row { name, source: entry.origin(), digest, status, paths, error });
    }
    args.output.print_skills(&rows, text)?;
    Ok(outcome)
}

/// Returns the folders that it has staged.
fn stage(
    args: &Args,
    project: &Project,
    writer: &Writer,
    entry: &Entry,
    pin: &Pin,
) -> Result<Vec<String>> {
    let mut copies = Held::all(&project.places(entry)?)?;
    // Even if every copy is right, this fills the cache, from which `verify` names what has changed.
    let package = args.supply.package(pin, &copies)?;
    copies.retain(|held| {
        held.digest() != Some(pin.digest) || (args.force && !held.runnable_litter().is_empty())
    });
    for held in copies.iter().filter(|_| !args.force) {
        args.supply.ensure_unedited(project, pin, held)?;
    }
    let stage = |held| writer.stage(held, Some(&package)).map(|()| project.label(&held.path));
    copies.iter().map(stage).collect()
}

fn text(row: &Row) -> String {
    let (style, rest) = match row.status {
        Status::Installed => (GOOD, format!(" in {}", in_words(&row.paths))),
        Status::Unchanged => (FAINT, String::new()),
        Status::Failed => (BAD, String::new()),
        Status::Skipped => (DOUBTFUL, ": `npx skills experimental_install` restores it".into()),
    };
    let what = if row.digest.is_some() { &row.source } else { &row.name };
    format!(
        "{style}{}{style:#} {}\n",
        terminal::word(row.status),
        visible(&format!("{what}{rest}"))
    )
}
