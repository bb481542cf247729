//! `skillpin install`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::Digest;

use crate::project::inspect::{self, Change};
use crate::project::lock::{Entry, Pin};
use crate::project::{Held, Project, Whose, Writer};
use crate::system::exit::Outcome;
use crate::system::terminal::{self, BAD, DOUBTFUL, FAINT, GOOD, Output, in_words, visible};
use crate::upstream::{Replacement, Supply};

pub const EXAMPLES: &str = "  \
  skillpin install                        Every pinned skill that is missing
  skillpin install --offline              From the cache alone
  skillpin install draft-notes --force    Discard the local edits to one";

/// Restore exactly the digests that the lock pins
///
/// It never changes the lock, and keeps what a package leaves out, such as a .env file. It fails on a
/// version that is blocked, and warns of one that is yanked.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Discard local edits, ignored files and litter such as node_modules, after naming them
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
    warning: Option<String>,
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
        let warning = result.as_ref().and_then(|it| it.as_ref().ok()?.warning.clone());
        warning.iter().for_each(|it| terminal::warn(visible(it)));
        let (status, paths, error) = match result {
            None => (Status::Skipped, Vec::new(), None),
            Some(Ok(Staged { paths, .. })) if paths.is_empty() => (Status::Unchanged, paths, None),
            Some(Ok(Staged { paths, .. })) => (Status::Installed, paths, None),
            Some(Err(error)) => {
                outcome.worsen(Outcome::report(&error));
                (Status::Failed, Vec::new(), Some(format!("{error:#}")))
            }
        };
        let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
        rows.push(Row { name, source: entry.origin(), digest, status, paths, warning, error });
    }
    args.output.print_skills(&rows, text)?;
    Ok(outcome)
}

struct Staged {
    paths: Vec<String>,
    warning: Option<String>,
}

fn stage(
    args: &Args,
    project: &Project,
    writer: &Writer,
    entry: &Entry,
    pin: &Pin,
) -> Result<Staged> {
    let copies = Held::all(&project.places(entry)?)?;
    // Even if every copy is right, this fills the cache, from which `verify` names what has changed.
    let package = args.supply.package(pin, &copies)?;
    let warning = args.supply.vet(pin)?;
    let mut plans = Vec::new();
    for held in &copies {
        let is_exact = held.digest() == Some(pin.digest);
        let has_modes = inspect::lost_modes(&package, held).is_empty();
        if is_exact && has_modes && (!args.force || held.runnable_litter().is_empty()) {
            continue;
        }
        let mut plan = Replacement::plan(&args.supply, pin, held, Some(&package))?;
        if args.force {
            plan.clean(held);
        }
        let changes = inspect::changes(package.files().map(|it| (it.path, it.bytes)), held)?;
        let has_files = changes.iter().all(|it| it.change == Change::Added && plan.keeps(&it.path));
        if !(has_files && has_modes && plan.lost.is_empty()) {
            plan.authorize(project, held, args.force)?;
            plans.push((held, plan));
        }
    }
    let stage = |(held, plan): (&Held, Replacement)| {
        writer.stage(held, Some(&package), &plan.kept).map(|()| project.label(&held.path))
    };
    Ok(Staged { paths: plans.into_iter().map(stage).collect::<Result<_>>()?, warning })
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
