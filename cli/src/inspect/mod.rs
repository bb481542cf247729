//! How what is installed compares with the lock. Nothing here uses the network.

mod changes;
mod foreign;
mod hashes;

use std::collections::BTreeSet;

use anyhow::Result;
pub use changes::Changed;
pub use foreign::remember_source;
pub use hashes::served_digest_of_files;
use serde::Serialize;
use skillpin_core::{HostId, Package};

use crate::lock::{Entry, Pin};
use crate::project::{Held, Place, Project};
use crate::{cache, tree};

/// One installed copy of a skill.
#[derive(Serialize)]
pub struct Copy {
    pub path: String,
    pub hosts: BTreeSet<HostId>,
    #[serde(flatten)]
    pub finding: Finding,
    /// What is in it, can run, and is covered by no hash.
    pub left_out: Vec<String>,
}

#[derive(Serialize)]
pub struct Finding {
    pub state: Condition,
    /// Empty if what it should hold is not at hand.
    pub changes: Vec<Changed>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Intact,
    /// The lock has nothing that a folder can be compared with.
    Unpinned,
    Modified,
    Missing,
}

impl Finding {
    fn new(state: Condition, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { state, changes: Vec::new(), notes: notes.into_iter().map(Into::into).collect() }
    }

    fn plain(state: Condition) -> Self {
        Self::new(state, None::<String>)
    }
}

/// Every copy that an entry has, or should have.
pub fn entry(project: &Project, entry: &Entry) -> Result<Vec<Copy>> {
    let places = project.places(entry)?;
    let all = Held::all(&places)?;
    let inspect = |(place, held): (&Place, &Held)| {
        let finding = match &entry.pin {
            _ if held.is_vacant() => Finding::plain(Condition::Missing),
            Some(pin) => pinned(entry, pin, held, &all)?,
            None => foreign::inspect(entry, held, &places)?,
        };
        let (path, hosts) = (project.label(&place.path), place.hosts.clone());
        Ok(Copy { path, hosts, finding, left_out: held.runnable_litter() })
    };
    places.iter().zip(&all).map(inspect).collect()
}

/// Whether one folder is what an entry of the `skills` CLI locks.
pub fn is_intact(entry: &Entry, held: &Held) -> Result<bool> {
    Ok(foreign::inspect(entry, held, &[])?.state == Condition::Intact)
}

/// The pinned package, from an intact copy or from the cache.
pub fn at_hand(pin: &Pin, copies: &[Held]) -> Option<Package> {
    let mut packages = copies.iter().filter_map(|copy| copy.package.as_ref());
    packages.find(|it| it.digest() == pin.digest).cloned().or_else(|| cache::package(pin.digest))
}

fn pinned(entry: &Entry, pin: &Pin, held: &Held, all: &[Held]) -> Result<Finding> {
    if let Some(package) = held.package.as_ref().filter(|it| it.digest() == pin.digest) {
        // Other tools go by this hash alone, so it must not come to mean other files.
        let hash = tree::skills_cli_hash(package.files().map(|file| (file.path, file.bytes)))?;
        return Ok(if pin.hosts.is_empty() || entry.hash == Some(hash) {
            Finding::plain(Condition::Intact)
        } else {
            let mend = format!("`skillpin add {}` writes it again", pin.url());
            let note = format!("the lock's folder hash is not that of its digest; {mend}");
            Finding::new(Condition::Modified, [note])
        });
    }
    if let Some(package) = at_hand(pin, all) {
        return changes::between(package.files().map(|file| (file.path, file.bytes)), held);
    }
    let files = held.package.iter().flat_map(Package::files).map(|file| (file.path, file.bytes));
    let is_pinned = |files: &tree::Files| Ok(hashes::digest(files) == Some(pin.digest));
    let note = if changes::only_line_endings(&files.collect::<Vec<_>>(), is_pinned)? {
        changes::LINE_ENDINGS
    } else {
        "the pinned package is not in the cache, so the files cannot be named; \
         `skillpin install` fetches it"
    };
    Ok(Finding::new(Condition::Modified, [note]))
}
