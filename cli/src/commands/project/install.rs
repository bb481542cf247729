//! `skillpin install`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, Package};

use crate::client::cache::Kept;
use crate::project::lock::{Entry, Pin};
use crate::project::{DiskCopy, Policy, Project, ScopeArg, Writer, inspect};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, BAD, FAINT, GOOD, Output, WARNING, in_words, visible};
use crate::upstream::{Fetcher, Replacement};

pub const EXAMPLES: &str = "  \
  skillpin install                        Every pinned skill that is missing
  skillpin install --offline              Only from the cache
  skillpin install --pin                  Also take over the entries of the skills CLI
  skillpin install draft-notes --force    Discard the local edits to one skill";

/// Install exactly what the lock pins
///
/// Without --pin it never changes the lock. It keeps local files that no package contains, such as .env. It
/// fails on a blocked version and on what skillpin.toml forbids, and warns about a yanked version.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List and then discard local edits, ignored files and generated folders such as node_modules
    #[arg(long)]
    force: bool,
    /// Turn the entries that the skills CLI wrote into pins, with a commit and a digest
    #[arg(long, conflicts_with = "offline")]
    pin: bool,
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
    #[serde(skip)]
    label: String,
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
    /// Another tool's entry has become a pin.
    Pinned,
    /// Another tool's entry, which is left to that tool.
    Skipped,
}

pub fn run(mut args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    let writer = Writer::open(&project)?;
    let (mut lock, policy) = (args.fetcher.settled_lock(&project)?, project.policy()?);
    let entries: Vec<Entry> = lock.select(&args.names)?.into_iter().cloned().collect();
    args.fetcher.expect(&entries);
    let installer = Installer { args: &args, project: &project, policy: &policy, writer: &writer };
    let results = terminal::in_parallel("Installing", &entries, |entry| installer.stage(entry))?;

    let (mut rows, mut exit) = (Vec::new(), ExitStatus::Success);
    for (entry, result) in entries.iter().zip(results) {
        let error = result.as_ref().err().map(|error| {
            exit.worsen(ExitStatus::report(error));
            format!("{error:#}")
        });
        let Staged { paths, warning, found } = result.unwrap_or_default();
        warning.iter().for_each(|it| terminal::warn(visible(it)));
        let status = match () {
            () if error.is_some() => Status::Failed,
            () if found.is_none() && entry.why_left_alone().is_some() => Status::Skipped,
            () if found.is_some() && args.pin => Status::Pinned,
            () if paths.is_empty() => Status::Unchanged,
            () => Status::Installed,
        };
        let pin = found.as_ref().map(|(pin, _)| pin).filter(|_| args.pin).or(entry.pin.as_ref());
        rows.push(Row {
            name: entry.name.clone(),
            source: pin.map_or(&entry.source, |pin| &pin.source).to_string(),
            digest: pin.map(|pin| pin.digest),
            label: match (pin, entry.why_left_alone()) {
                (Some(pin), _) => pin.label(),
                (None, Some(why)) => format!("{}: {why}", entry.name),
                (None, None) => entry.name.clone(),
            },
            status,
            paths,
            warning,
            error,
        });
        match found {
            Some((pin, package)) if args.pin => lock.set(&pin, &*package.get()?)?,
            Some((pin, _)) => lock.assume(pin),
            None => {}
        }
    }
    writer.commit(&lock)?;
    args.output.print_skills(&rows, text)?;
    Ok(exit)
}

struct Installer<'a> {
    args: &'a Args,
    project: &'a Project,
    policy: &'a Policy,
    writer: &'a Writer<'a>,
}

#[derive(Default)]
struct Staged {
    paths: Vec<String>,
    warning: Option<String>,
    /// For another tool's entry: the version that has its hash.
    found: Option<(Pin, Kept)>,
}

impl Installer<'_> {
    fn stage(&self, entry: &Entry) -> Result<Staged> {
        let (project, Args { fetcher, .. }) = (self.project, self.args);
        let copies = DiskCopy::all(&project.install_dirs(entry)?)?;
        if let Some(pin) = &entry.pin {
            // Cache the package even if every copy is intact: `verify` needs it to name changed files.
            let package = fetcher.package(pin, &copies)?;
            let warning = fetcher.check_withdrawn(pin)?;
            let paths = self.write(entry, &package, &copies)?;
            let is_taken = self.args.pin && !entry.is_ours;
            let pin = is_taken.then(|| project.take_over(entry, pin.clone())).transpose()?;
            return Ok(Staged { paths, warning, found: pin.map(|pin| (pin, Kept::new(package))) });
        }
        let is_intact = |on_disk: &DiskCopy| {
            !on_disk.is_vacant() && inspect::is_intact(entry, on_disk).unwrap_or(false)
        };
        let is_taken = self.args.pin && entry.is_from_gh && !copies.iter().all(DiskCopy::is_vacant);
        if (entry.why_left_alone().is_some() && !is_taken)
            || (!self.args.pin && copies.iter().all(is_intact))
        {
            return Ok(Staged::default());
        }
        let found = fetcher.find_hashed(entry)?;
        if self.args.pin && !found.is_whole {
            return Err(fault!(
                "the lock's hash covers only the SKILL.md of {}; `skillpin add {}` reviews and pins the whole skill",
                entry.name,
                entry.source.address()
            ));
        }
        let pin = project.take_over(entry, found.pin)?;
        let mut copies = DiskCopy::all(&project.install_dirs_of(&pin)?)?;
        copies.retain(|on_disk| self.args.pin || !is_intact(on_disk));
        let paths = self.write(entry, &found.package, &copies)?;
        Ok(Staged { paths, warning: None, found: Some((pin, Kept::new(found.package))) })
    }

    /// Stages each copy that differs from `package`, and returns their paths.
    fn write(&self, entry: &Entry, package: &Package, copies: &[DiskCopy]) -> Result<Vec<String>> {
        let (project, Args { fetcher, force, .. }) = (self.project, self.args);
        self.policy.admit(&entry.folder, package)?;
        let mut plans = Vec::new();
        for on_disk in copies {
            let is_exact = on_disk.digest() == Some(package.digest());
            let has_modes = inspect::lost_executable_bits(package, on_disk).is_empty();
            if is_exact && has_modes && (!force || on_disk.runnable_litter().is_empty()) {
                continue;
            }
            let mut plan = Replacement::plan(fetcher, Some(entry), on_disk, Some(package))?;
            if *force {
                plan.clean(on_disk);
            }
            if !(has_modes && plan.changes_no_file()) {
                plan.authorize(project, on_disk, *force)?;
                plans.push((on_disk, plan));
            }
        }
        let stage = |(on_disk, plan): (&DiskCopy, Replacement)| {
            self.writer
                .stage(on_disk, Some(package), &plan.kept)
                .map(|()| project.label(&on_disk.path))
        };
        plans.into_iter().map(stage).collect()
    }
}

fn text(row: &Row) -> String {
    let (style, rest) = match row.status {
        Status::Installed => (GOOD, format!(" in {}", in_words(&row.paths))),
        Status::Pinned => (GOOD, String::new()),
        Status::Unchanged => (FAINT, String::new()),
        Status::Failed => (BAD, String::new()),
        Status::Skipped => (WARNING, String::new()),
    };
    let what = format!("{}{rest}", row.label);
    format!("{style}{}{style:#} {}\n", terminal::word(row.status), visible(&what))
}
