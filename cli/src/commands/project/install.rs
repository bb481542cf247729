//! `skillpin install`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::Digest;

use crate::project::lock::{Entry, Pin};
use crate::project::{DiskCopy, Policy, Project, ScopeArg, Writer, inspect};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, BAD, FAINT, GOOD, Output, WARNING, in_words, visible};
use crate::upstream::{Fetcher, Replacement};

pub const EXAMPLES: &str = "  \
  skillpin install                        Every pinned skill that is missing
  skillpin install --offline              Only from the cache
  skillpin install draft-notes --force    Discard the local edits to one skill";

/// Install exactly what the lock pins
///
/// It never changes the lock, and keeps local files that no package contains, such as .env. It
/// fails on a blocked version and on what skillpin.toml forbids, and warns about a yanked version.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List and then discard local edits, ignored files and generated folders such as node_modules
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    fetcher: Fetcher,
    #[command(flatten)]
    scope: ScopeArg,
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
    /// The entry is managed by the `skills` CLI.
    Skipped,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    let writer = Writer::open(&project)?;
    let lock = project.lock()?;
    let policy = project.policy()?;
    let entries = lock.select(&args.names)?;
    let results = terminal::in_parallel("Installing", &entries, |entry| {
        entry.pin.as_ref().map(|pin| stage(&args, &project, &policy, &writer, entry, pin))
    })?;
    writer.commit(&lock)?;

    let (mut rows, mut exit) = (Vec::new(), ExitStatus::Success);
    for (entry, result) in entries.into_iter().zip(results) {
        let warning = result.as_ref().and_then(|it| it.as_ref().ok()?.warning.clone());
        warning.iter().for_each(|it| terminal::warn(visible(it)));
        let (status, paths, error) = match result {
            None => (Status::Skipped, Vec::new(), None),
            Some(Ok(Staged { paths, .. })) if paths.is_empty() => (Status::Unchanged, paths, None),
            Some(Ok(Staged { paths, .. })) => (Status::Installed, paths, None),
            Some(Err(error)) => {
                exit.worsen(ExitStatus::report(&error));
                (Status::Failed, Vec::new(), Some(format!("{error:#}")))
            }
        };
        let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
        rows.push(Row { name, source: entry.origin(), digest, status, paths, warning, error });
    }
    args.output.print_skills(&rows, text)?;
    Ok(exit)
}

struct Staged {
    paths: Vec<String>,
    warning: Option<String>,
}

fn stage(
    args: &Args,
    project: &Project,
    policy: &Policy,
    writer: &Writer,
    entry: &Entry,
    pin: &Pin,
) -> Result<Staged> {
    let copies = DiskCopy::all(&project.install_dirs(entry)?)?;
    // Cache the package even if every copy is intact: `verify` needs it to name changed files.
    let package = args.fetcher.package(pin, &copies)?;
    policy.admit(&pin.skill.name, &package)?;
    let warning = args.fetcher.check_withdrawn(pin)?;
    let mut plans = Vec::new();
    for on_disk in &copies {
        let is_exact = on_disk.digest() == Some(pin.digest);
        let has_modes = inspect::lost_executable_bits(&package, on_disk).is_empty();
        if is_exact && has_modes && (!args.force || on_disk.runnable_litter().is_empty()) {
            continue;
        }
        let mut plan = Replacement::plan(&args.fetcher, pin, on_disk, Some(&package))?;
        if args.force {
            plan.clean(on_disk);
        }
        if !(has_modes && plan.changes_no_file()) {
            plan.authorize(project, on_disk, args.force)?;
            plans.push((on_disk, plan));
        }
    }
    let stage = |(on_disk, plan): (&DiskCopy, Replacement)| {
        writer.stage(on_disk, Some(&package), &plan.kept).map(|()| project.label(&on_disk.path))
    };
    Ok(Staged { paths: plans.into_iter().map(stage).collect::<Result<_>>()?, warning })
}

fn text(row: &Row) -> String {
    let (style, rest) = match row.status {
        Status::Installed => (GOOD, format!(" in {}", in_words(&row.paths))),
        Status::Unchanged => (FAINT, String::new()),
        Status::Failed => (BAD, String::new()),
        Status::Skipped => (WARNING, ": `npx skills experimental_install` restores it".into()),
    };
    let what = if row.digest.is_some() { &row.source } else { &row.name };
    format!(
        "{style}{}{style:#} {}\n",
        terminal::word(row.status),
        visible(&format!("{what}{rest}"))
    )
}
