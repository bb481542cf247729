//! `skillpin log audit`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use skillpin_api::LogAction;
use skillpin_core::Digest;
use skillpin_log::{Change, Checkpoint};

use super::record::Record;
use crate::commands::args::{PublisherArg, Remote};
use crate::project::Project;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{BAD, GOOD, count, visible};
use crate::upstream::log::{Witness, audit};
use crate::upstream::{Address, Fetcher};

/// Check that every entry under a publisher's name is one of its own
///
/// It reads the whole log, so the registry cannot leave an entry out. An entry is accounted for if
/// it publishes a skill that a --source has or has had, or if it is in the --record. Any other makes
/// the exit status 1, as does a listing that differs from the log.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    of: PublisherArg,
    /// A repository, whose history counts, or a folder that you publish from; may be repeated
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,
    /// A text file of the other changes that you have made, such as yanks
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Add the entries that are not accounted for to the record, as your own
    #[arg(long, requires = "record")]
    accept: bool,
}

#[derive(Serialize)]
struct Report {
    publisher: String,
    #[serde(flatten)]
    checkpoint: Checkpoint,
    size: u64,
    entries: Vec<Row>,
    faults: Vec<String>,
    #[serde(skip)]
    evidence: Option<String>,
}

#[derive(Serialize)]
struct Row {
    position: u64,
    #[serde(flatten)]
    change: Change,
    known: Known,
}

/// What accounts for an entry.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Known {
    Record,
    Source,
    Accepted,
    Unknown,
}

pub fn run(args: &Args, remote: &Remote) -> Result<ExitStatus> {
    let record = args.record.as_ref().map(|path| Record::read(path, args.accept)).transpose()?;
    let record = record.unwrap_or_default();
    let client = remote.registry.client_as(args.of.publisher.as_deref())?;
    let publisher = client.publisher(args.of.publisher.as_deref())?;
    let lock = Project::current(false)?.lock()?;
    let audit::Audit { checkpoint, size, changes, mut faults, evidence } =
        audit::run(&mut Witness::open(&client, &lock)?, &publisher)?;

    let mut unmatched = BTreeMap::<_, usize>::new();
    record.lines_of(&publisher).into_iter().for_each(|it| *unmatched.entry(it).or_default() += 1);
    let mut entries = Vec::new();
    for (position, change) in changes {
        let left = unmatched.get_mut(&*line(&change)).filter(|left| **left > 0);
        let known = left.map(|left| *left -= 1).map_or(Known::Unknown, |()| Known::Record);
        entries.push(Row { position, change, known });
    }
    let gone = unmatched.into_iter().filter(|(_, left)| *left > 0);
    faults.extend(gone.map(|(line, _)| format!("the log lacks `{line}`, which your record has")));
    find_in_sources(&args.sources, &mut entries)?;

    let is_unknown = |row: &Row| row.known == Known::Unknown;
    if let Some(path) = args.record.as_ref().filter(|_| args.accept && faults.is_empty()) {
        record
            .append(path, entries.iter().filter(|it| is_unknown(it)).map(|it| line(&it.change)))?;
        entries.iter_mut().filter(|it| is_unknown(it)).for_each(|it| it.known = Known::Accepted);
    }
    let exit = ExitStatus::fault_if(!faults.is_empty() || entries.iter().any(is_unknown));
    remote
        .output
        .print(&Report { publisher, checkpoint, size, entries, faults, evidence }, text)?;
    Ok(exit)
}

/// A change as it is printed and recorded. The registry's text cannot add a line.
fn line(change: &Change) -> String {
    visible(&change.to_string()).trim().into()
}

/// A source accounts only for the first version with a digest. Otherwise the registry could bring
/// back an old version as the latest.
fn find_in_sources(sources: &[String], entries: &mut [Row]) -> Result<()> {
    let mut seen = BTreeSet::new();
    let mut firsts: Vec<_> = (entries.iter_mut())
        .filter(|it| it.change.action == LogAction::Publish)
        .filter(|it| seen.insert((it.change.name.to_string(), it.change.digest)))
        .filter(|it| it.known == Known::Unknown)
        .collect();
    let mut wanted = BTreeMap::<String, BTreeSet<Digest>>::new();
    for Row { change, .. } in firsts.iter().map(|row| &**row) {
        wanted.entry(change.name.to_string()).or_default().insert(change.digest);
    }
    let fetcher = Fetcher::default();
    for source in sources {
        let Address::Files(address) = Address::parse_path_first(source)? else {
            bail!("--source takes a repository or a folder, since the registry is what is audited");
        };
        for address in address.and_its_history() {
            let (snapshot, folder) = fetcher.open(&address)?;
            for (name, digests) in wanted.iter_mut().filter(|(_, digests)| !digests.is_empty()) {
                for offer in snapshot.named(&folder, name) {
                    fetcher.find_digests(&snapshot, offer, digests)?;
                }
            }
        }
    }
    firsts.retain(|it| !wanted[it.change.name.as_str()].contains(&it.change.digest));
    firsts.into_iter().for_each(|row| row.known = Known::Source);
    Ok(())
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    for Row { position, change, known } in &report.entries {
        let (style, word) = match known {
            Known::Accepted => (GOOD, "accepted"),
            Known::Unknown => (BAD, "unknown"),
            Known::Record | Known::Source => continue,
        };
        text += &format!("{style}{word}{style:#} entry {position}: {}\n", line(change));
    }
    text.extend(report.faults.iter().map(|it| format!("{BAD}fault{BAD:#} {}\n", visible(it))));
    text.extend(report.evidence.iter().map(|it| format!("{}\n", visible(it))));
    let unknown = report.entries.iter().filter(|it| it.known == Known::Unknown).count();
    text += &format!(
        "Audited {} of @{}: {unknown} unknown, and {}.\n",
        count(report.entries.len(), "change"),
        visible(&report.publisher),
        count(report.faults.len(), "fault"),
    );
    if unknown > 0 && report.faults.is_empty() {
        text += "If you made those changes, name their --source, or pass --record FILE --accept.\n";
    }
    text
}
