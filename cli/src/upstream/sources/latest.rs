//! Asks a locked skill's source whether the skill is current, outdated or withdrawn.

use anyhow::{Context, Result};

use super::{Fetcher, Latest};
use crate::project::lock::{Entry, Location, Pin, SkillFiles};
use crate::project::{SourceCheck, SourceStatus};
use crate::system::terminal;

impl Fetcher {
    /// Checks each entry against its source, and caches the results.
    pub fn ask_all(&self, entries: &[&Entry]) -> Result<Vec<Result<SourceCheck>>> {
        terminal::in_parallel("Asking", entries, |entry| Ok(self.latest(entry)?.check))
    }

    /// Asks one entry's source, and caches its status.
    pub fn latest(&self, entry: &Entry) -> Result<Latest> {
        let latest = match entry.pin.as_ref().and_then(Pin::in_registry) {
            Some(pin) => pin.ask(&self.client(pin.source)?)?,
            None => self.among_files(
                entry,
                entry.source.files().context("its kind of source is not known")?,
            )?,
        };
        Ok(Latest { check: latest.check.save(&SourceCheck::key(entry)), ..latest })
    }

    fn among_files(&self, entry: &Entry, source: &SkillFiles) -> Result<Latest> {
        let plain = |status, note: Option<&str>| {
            Ok(Latest { check: SourceCheck::now(status, note.map(Into::into)), newer: None })
        };
        let Some(snapshot) = self.snapshots()?.latest(&source.location)? else {
            let is_git = matches!(source.location, Location::Git { .. });
            return plain(SourceStatus::Gone, is_git.then_some("its branch or tag is gone"));
        };
        let Some(offer) = snapshot.locked(&entry.name, source) else {
            let renamed = snapshot
                .offers
                .iter()
                .find(|it| it.folder == source.folder.clone().unwrap_or_default());
            let note = renamed.map_or("its source no longer has it".into(), |offer| {
                format!("it is now called {}; `skillpin add` takes it under that name", offer.name)
            });
            return plain(SourceStatus::Gone, Some(&note));
        };
        if entry.pin.is_none() && snapshot.hash_match(entry, offer)?.is_some() {
            return plain(SourceStatus::Current, None);
        }
        let digest = snapshot.package(offer).map(|package| package.digest());
        if entry.pin.as_ref().is_some_and(|pin| digest.as_ref().ok() == Some(&pin.digest)) {
            return plain(SourceStatus::Current, None);
        }
        let newer = snapshot.source_of(offer);
        let note =
            newer.commit().map(|commit| format!("it differs in the latest commit, {commit:.12}"));
        let check = SourceCheck::now(SourceStatus::Outdated, note);
        Ok(Latest { check, newer: Some(digest.map(|digest| (newer, digest))) })
    }
}
