//! Moving an entry to the latest version of its source.

mod agents;
mod preview;

use anyhow::Result;
pub use preview::{Context, Preview};

use super::Fetcher;
use crate::project::lock::{Entry, Lock, Pin};
use crate::project::{DiskCopy, Project, SourceCheck, SourceStatus};
use crate::system::exit::fault;

/// A planned update: the entry, its new pin, and the installed copies at planning time.
pub struct PinUpdate {
    pub old: Entry,
    pub new: Pin,
    pub copies: Vec<DiskCopy>,
}

impl PinUpdate {
    /// `None` if the entry is at the latest version.
    pub fn plan(project: &Project, fetcher: &Fetcher, entry: &Entry) -> Result<Option<Self>> {
        let latest = fetcher.latest(entry)?;
        let Some((source, digest)) = latest.newer.transpose()? else {
            let why = latest.check.note.map(|note| format!(": {note}")).unwrap_or_default();
            let name = entry.pin.as_ref().map_or(entry.name.clone(), Pin::label);
            return match latest.check.status {
                SourceStatus::Current => Ok(None),
                _ => Err(fault!("{name} is withdrawn, and no version takes its place{why}")),
            };
        };
        let new = match &entry.pin {
            Some(old) => Pin { source, digest, ..old.clone() },
            None => project.take_over(entry, Pin::new(&entry.name, source, digest))?,
        };
        let copies = DiskCopy::all(&project.install_dirs_of(&new)?)?;
        Ok(Some(Self { old: entry.clone(), new, copies }))
    }

    /// Everything that the preview depends on, as input for the preview's ID. It has no local path,
    /// so it is the same in every clone of a project.
    pub fn state(&self) -> String {
        let Entry { name, source, hash, pin, .. } = &self.old;
        let source = source.registry().map_or(name.clone(), |source| source.url());
        let old =
            pin.as_ref().map(|pin| pin.digest.to_string()).or(hash.clone()).unwrap_or_default();
        format!("{source} {old} {} {}\n", self.new.digest, self.folders())
    }

    fn folders(&self) -> String {
        let copies: Vec<_> = self.copies.iter().map(|it| (it.fingerprint, it.digest())).collect();
        format!("{:?} {copies:?}", self.new.hosts)
    }

    /// Plans the update again, and fails if the lock, the source or a folder has changed. A commit
    /// that leaves the skill alone is no change.
    pub fn confirm(&self, project: &Project, fetcher: &Fetcher, lock: &Lock) -> Result<()> {
        let name = &self.old.name;
        let entry = lock.get(name).filter(|entry| **entry == self.old);
        let version = |it: &Self| (it.new.digest, it.new.source.version());
        let moved = match entry.map(|entry| Self::plan(project, fetcher, entry)).transpose()? {
            None => "entry in the lock",
            Some(Some(again)) if version(&again) == version(self) => {
                if again.folders() == self.folders() {
                    return Ok(());
                }
                "folder"
            }
            Some(_) => "source",
        };
        Err(fault!(
            "conflict: the {moved} of {name} has changed since the preview; nothing was changed"
        ))
    }

    /// Caches that the new pin is current.
    pub fn remember(&self) {
        SourceCheck::now(SourceStatus::Current, None).save(&SourceCheck::pin_key(&self.new));
    }
}
