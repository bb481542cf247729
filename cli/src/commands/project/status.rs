//! `skillpin status`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use skillpin_core::{Digest, HostId};

use crate::project::inspect::{self, Condition};
use crate::project::lock::{Entry, Lock, Source};
use crate::project::{InstallDir, Project, ScopeArg, SourceCheck, SourceStatus};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{Output, in_words, table, visible, word};
use crate::upstream::{Fetcher, Newcomer, Sets};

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
    /// Only these skills or sets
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
    /// The sets and publishers that brought it, or that offer it.
    sets: Vec<String>,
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
    let mut asked = None;
    if args.check {
        let fetcher = Fetcher::default();
        let lock = fetcher.settled_lock(&project)?;
        let entries = lock.select(&args.names)?;
        let sets = asked.insert(Sets::ask(&lock, &entries)?);
        sets.failures().for_each(|error| exit.worsen(ExitStatus::report(&error)));
        for (entry, answer) in entries.iter().zip(fetcher.ask_all(&entries)?) {
            match answer.with_context(|| format!("cannot check {}", entry.name)) {
                Ok(check) => drop(answers.insert(SourceCheck::key(entry), check)),
                Err(error) => exit.worsen(ExitStatus::report(&error)),
            }
        }
    }
    let _guard = project.lock_shared()?;
    let lock = project.lock()?;
    let entries = lock.select(&args.names)?;
    let sets =
        asked.filter(|it| it.failures().next().is_none()).unwrap_or_else(|| Sets::cached(&entries));
    let check = |entry: &Entry| {
        let key = SourceCheck::key(entry);
        let check = answers.get(&key).cloned().or_else(|| SourceCheck::cached(&key));
        entry.pin.iter().fold(check, |check, pin| sets.revise(pin, check))
    };
    let locked = entries.into_par_iter().map(|it| locked(&project, it, check(it)));
    let mut rows = locked.collect::<Result<Vec<_>>>()?;
    let newcomers = sets.newcomers(&lock).filter(|it| it.is_meant_by(&args.names));
    rows.extend(newcomers.filter_map(|it| offered(&lock, &it)));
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
    let sets: Vec<_> = entry.sets().map(ToString::to_string).collect();
    let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
    Ok(Row {
        name,
        source: Some(entry.source.to_string()),
        digest,
        needed_by,
        sets,
        hosts,
        source_status,
        checked_at,
        notes,
    })
}

/// A row without hosts, for a member that `update` would add.
fn offered(lock: &Lock, Newcomer { set, source, checked_at }: &Newcomer<'_>) -> Option<Row> {
    let (name, source) = (source.skill.name.to_string(), Source::Registry(source.clone()));
    lock.get(&name).is_none_or(|entry| !entry.source.has_place_of(&source)).then(|| Row {
        name,
        source: Some(source.to_string()),
        digest: None,
        needed_by: BTreeSet::new(),
        sets: vec![set.to_string()],
        hosts: BTreeMap::new(),
        source_status: Some(SourceStatus::Outdated),
        checked_at: Some(checked_at.to_string()),
        notes: vec![format!("it is new in {set}, and `skillpin update` adds it")],
    })
}

fn unpinned(project: &Project, dir: InstallDir) -> Row {
    let cell = |host| (host, Cell { state: State::Unpinned, path: project.label(&dir.path) });
    Row {
        name: dir.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        source: None,
        digest: None,
        needed_by: BTreeSet::new(),
        sets: Vec::new(),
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
    let mut lines = vec![["SKILL", "STATE", "HOSTS", "SOURCE", "CHECKED", "SET"].map(String::from)];
    if rows.iter().all(|row| row.sets.is_empty()) {
        lines[0][5].clear();
    }
    let mut notes = String::new();
    for row in rows {
        let mut by_state = IndexMap::<_, Vec<_>>::new();
        row.hosts
            .iter()
            .for_each(|(host, it)| by_state.entry(it.state).or_default().push(host.id()));
        if row.hosts.is_empty() {
            by_state.extend(row.source_status.map(|status| (State::from(status), Vec::new())));
        }
        let never = row.source.as_ref().map(|_| "never".into());
        lines.extend(by_state.into_iter().map(|(state, hosts)| {
            let [source, checked] = [&row.source, &row.checked_at.clone().or(never.clone())]
                .map(|it| it.clone().unwrap_or_default());
            [row.name.clone(), word(state), hosts.join(","), source, checked, row.sets.join(",")]
        }));
        notes.extend(
            row.notes.iter().map(|it| format!("{}: {}\n", visible(&row.name), visible(it))),
        );
    }
    table(lines) + if notes.is_empty() { "" } else { "\n" } + &notes
}
