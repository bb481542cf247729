//! Moving a pin to the latest version.

mod agents;
mod preview;

use anyhow::Result;
pub use preview::Preview;
use skillpin_api::ListingDetail;

use super::{Fetcher, sources};
use crate::project::lock::{Entry, Lock, Pin};
use crate::project::{DiskCopy, Project, SourceStatus};
use crate::system::exit::fault;

/// A planned update: the old and new pins, and the installed copies at planning time.
pub struct PinUpdate {
    pub old: Pin,
    pub new: Pin,
    pub copies: Vec<DiskCopy>,
    listing: ListingDetail,
}

impl PinUpdate {
    /// `None` if the pin is at the latest version.
    pub fn plan(project: &Project, entry: &Entry) -> Result<Option<Self>> {
        let old = entry.require_pin("update")?.clone();
        let client = Fetcher::default().client(&old)?;
        let listing = client
            .find(&old.skill)?
            .ok_or_else(|| fault!("{}", client.not_found_message(&old.skill)))?;
        let status = sources::cache_status(&old, &listing);
        let Some(latest) = old.newer_in(&listing) else {
            return match status {
                SourceStatus::Current => Ok(None),
                _ => {
                    Err(fault!("{} is withdrawn, and no version takes its place", old.reference()))
                }
            };
        };
        let new = Pin {
            version: Some(latest.number),
            digest: client.digest_of(&old.skill, latest)?,
            ..old.clone()
        };
        Ok(Some(Self { copies: DiskCopy::all(&project.install_dirs(entry)?)?, old, new, listing }))
    }

    /// Everything that the preview depends on, as input for the preview's ID.
    pub fn state(&self) -> String {
        format!("{} {} {} {}\n", self.old.url(), self.old.digest, self.new.digest, self.folders())
    }

    /// The state of the copies. It has no paths, so it is the same in every clone of a project.
    fn folders(&self) -> String {
        let copies: Vec<_> = self.copies.iter().map(|it| (it.fingerprint, it.digest())).collect();
        format!("{:?} {copies:?}", self.old.hosts)
    }

    /// Plans the update again, and fails if the lock, the source or a folder has changed.
    pub fn confirm(&self, project: &Project, lock: &Lock) -> Result<()> {
        let name = &self.old.skill.name;
        let entry = lock.get(name.as_str()).filter(|entry| entry.pin.as_ref() == Some(&self.old));
        let moved = match entry.map(|entry| Self::plan(project, entry)).transpose()? {
            None => "entry in the lock",
            Some(again) if again.as_ref().is_none_or(|again| again.new != self.new) => "source",
            Some(again) if again.as_ref().is_some_and(|it| it.folders() != self.folders()) => {
                "folder"
            }
            Some(_) => return Ok(()),
        };
        Err(fault!(
            "conflict: the {moved} of {name} has changed since the preview; nothing was changed"
        ))
    }

    /// Caches the new pin's status.
    pub fn remember(&self) {
        sources::cache_status(&self.new, &self.listing);
    }
}
