//! `skillpin status`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use skillpin_core::{Digest, HostId};

use crate::project::inspect::{self, Condition};
use crate::project::lock::Entry;
use crate::project::{InstallDir, Project, ScopeArg, SourceCheck, SourceStatus};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{Output, in_words, table, visible, word};
use crate::upstream::Fetcher;

pub const EXAMPLES: &str = "  \
  skillpin status                 Offline, with cached source checks
  skillpin status --check         Ask the sources now
  skillpin status --check --fail-on yanked,gone     In CI";

/// Show each skill's state for each host
///
/// It changes nothing in the project, and exits 0 unless a skill is in a state that --fail-on
/// lists.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Ask each skill's source whether it is outdated, yanked or gone
    #[arg(long)]
    check: bool,
    /// Exit 1 if a skill is in one of these states; `yanked` includes `blocked`
    #[arg(long, value_name = "STATE", value_delimiter = ',')]
    fail_on: Vec<State>,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Row {
    name: String,
    source: Option<String>,
    digest: Option<Digest>,
    /// The skills for whose sake it was added.
    needed_by: BTreeSet<String>,
    hosts: BTreeMap<HostId, Cell>,
    /// The latest status from the source. In `hosts`, a worse local state can hide it.
    #[serde(rename = "standing")]
    source_status: Option<SourceStatus>,
    checked_at: Option<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Cell {
    state: State,
    path: String,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum State {
    Current,
    Elsewhere,
    Unpinned,
    Outdated,
    Yanked,
    Gone,
    Modified,
    Missing,
    Blocked,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    // Fresh results are also kept in memory, since the cache may be read-only.
    let (mut exit, mut answers) = (ExitStatus::Success, BTreeMap::new());
    if args.check {
        let fetcher = Fetcher::default();
        let lock = fetcher.settled_lock(&project)?;
        let entries = lock.select(&args.names)?;
        for (entry, answer) in entries.iter().zip(fetcher.ask_all(&entries)?) {
            match answer.with_context(|| format!("cannot check {}", entry.name)) {
                Ok(check) => drop(answers.insert(SourceCheck::key(entry), check)),
                Err(error) => exit.worsen(ExitStatus::report(&error)),
            }
        }
    }
    let _guard = project.lock_shared()?;
    let lock = project.lock()?;
    let check = |entry: &Entry| {
        let key = SourceCheck::key(entry);
        answers.get(&key).cloned().or_else(|| SourceCheck::cached(&key))
    };
    let locked =
        lock.select(&args.names)?.into_par_iter().map(|it| locked(&project, it, check(it)));
    let mut rows = locked.collect::<Result<Vec<_>>>()?;
    if args.names.is_empty() {
        rows.extend(project.unpinned(&lock)?.into_iter().map(|dir| unpinned(&project, dir)));
    }
    args.output.print(&BTreeMap::from([("skills", &rows)]), |_| text(&rows))?;
    for row in &rows {
        // `--fail-on` also sees a source status that a worse local state hides in the table.
        let states =
            row.hosts.values().map(|cell| cell.state).chain(row.source_status.map(State::from));
        let is_named = |state: &State| {
            args.fail_on.contains(state)
                || (*state == State::Blocked && args.fail_on.contains(&State::Yanked))
        };
        if let Some(state) = states.filter(is_named).max() {
            exit.worsen(ExitStatus::report(&fault!("{} is {}", visible(&row.name), word(state))));
        }
    }
    Ok(exit)
}

impl From<SourceStatus> for State {
    fn from(source_status: SourceStatus) -> Self {
        match source_status {
            SourceStatus::Current => Self::Current,
            SourceStatus::Outdated => Self::Outdated,
            SourceStatus::Yanked => Self::Yanked,
            SourceStatus::Blocked => Self::Blocked,
            SourceStatus::Gone => Self::Gone,
        }
    }
}

fn locked(project: &Project, entry: &Entry, check: Option<SourceCheck>) -> Result<Row> {
    let source_status = check.as_ref().map(|check| check.status);
    let (checked_at, note) = check.map(|check| (check.at, check.note)).unzip();
    let (mut hosts, mut notes) = (BTreeMap::<_, Cell>::new(), Vec::from_iter(note.flatten()));
    for copy in inspect::entry(project, entry)? {
        let on_disk = match copy.finding.state {
            Condition::Missing => State::Missing,
            Condition::Modified => State::Modified,
            Condition::Unpinned => State::Unpinned,
            Condition::Elsewhere => State::Elsewhere,
            Condition::Intact => State::Current,
        };
        let state =
            source_status.map_or(on_disk, |source_status| on_disk.max(source_status.into()));
        for host in copy.hosts {
            if hosts.get(&host).is_none_or(|other| other.state < state) {
                hosts.insert(host, Cell { state, path: copy.path.clone() });
            }
        }
        notes.extend(copy.finding.notes.into_iter().filter(|_| on_disk != State::Current));
    }
    notes.dedup();
    let needed_by = entry.pin.as_ref().map(|pin| pin.needed_by.clone()).unwrap_or_default();
    notes.extend((!needed_by.is_empty()).then(|| format!("added for {}", in_words(&needed_by))));
    let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
    Ok(Row {
        name,
        source: Some(entry.source.to_string()),
        digest,
        needed_by,
        hosts,
        source_status,
        checked_at,
        notes,
    })
}

fn unpinned(project: &Project, dir: InstallDir) -> Row {
    let cell = |host| (host, Cell { state: State::Unpinned, path: project.label(&dir.path) });
    Row {
        name: dir.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        source: None,
        digest: None,
        needed_by: BTreeSet::new(),
        hosts: dir.hosts.iter().copied().map(cell).collect(),
        source_status: None,
        checked_at: None,
        notes: Vec::new(),
    }
}

fn text(rows: &[Row]) -> String {
    if rows.is_empty() {
        return "There are no skills here. `skillpin add` pins one.\n".into();
    }
    let mut lines = vec![["SKILL", "STATE", "HOSTS", "SOURCE", "CHECKED"].map(String::from)];
    let mut notes = String::new();
    for row in rows {
        let mut by_state = IndexMap::<_, Vec<_>>::new();
        row.hosts
            .iter()
            .for_each(|(host, it)| by_state.entry(it.state).or_default().push(host.id()));
        let never = row.source.as_ref().map(|_| "never".into());
        lines.extend(by_state.into_iter().map(|(state, hosts)| {
            let [source, checked] = [&row.source, &row.checked_at.clone().or(never.clone())]
                .map(|it| it.clone().unwrap_or_default());
            [row.name.clone(), word(state), hosts.join(","), source, checked]
        }));
        notes.extend(
            row.notes.iter().map(|it| format!("{}: {}\n", visible(&row.name), visible(it))),
        );
    }
    table(lines) + if notes.is_empty() { "" } else { "\n" } + &notes
}
