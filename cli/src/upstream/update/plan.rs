//! Decides what an update does to one name in the lock.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use serde::Serialize;
use skillpin_core::Digest;

use crate::client::Selector;
use crate::project::lock::{Entry, Lock, Pin, RegistrySkill, Source};
use crate::project::{DiskCopy, Policy, Project, SourceCheck, SourceStatus};
use crate::system::exit::fault;
use crate::upstream::{Fetcher, Sets};

/// What the plans and the previews of one run share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub lock: &'a Lock,
    pub policy: &'a Policy,
    pub fetcher: &'a Fetcher,
    pub sets: &'a Sets,
    pub force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Updated,
    Added,
    Removed,
    /// Only the sets that it belongs to change.
    Regrouped,
}

/// A planned update: the entry, its new pin, and the installed copies at planning time.
pub struct PinUpdate {
    pub change: Change,
    /// `None` if a set adds the skill.
    pub old: Option<Entry>,
    /// For a removal, the old pin without its sets.
    pub new: Pin,
    pub copies: Vec<DiskCopy>,
}

impl PinUpdate {
    /// `None` if there is nothing to do for this name.
    pub fn plan(context: &Context<'_>, name: &str) -> Result<Option<Self>> {
        let old = context.lock.get(name);
        let planned = match old {
            Some(entry) => of_entry(context, entry)?,
            None => of_newcomer(context, name)?.map(|pin| (Change::Added, pin)),
        };
        let Some((change, new)) = planned else { return Ok(None) };
        let copies = match change {
            Change::Regrouped => Vec::new(),
            _ => DiskCopy::all(&context.project.install_dirs_of(&new)?)?,
        };
        Ok(Some(Self { change, old: old.cloned(), new, copies }))
    }

    /// Everything that the preview depends on, as input for the preview's ID. It has no local path,
    /// so it is the same in every clone of a project.
    pub fn state(&self) -> String {
        let source = self.old.as_ref().map_or(&self.new.source, |old| &old.source);
        let source = source.registry().map_or(self.new.name.clone(), |source| source.url());
        let old = self.old.as_ref().and_then(|Entry { pin, hash, .. }| {
            pin.as_ref().map(|pin| pin.digest.to_string()).or(hash.clone())
        });
        format!("{source} {} {} {}\n", old.unwrap_or_default(), self.outcome(), self.folders())
    }

    /// A commit that leaves the skill alone is no change.
    fn outcome(&self) -> String {
        let Pin { digest, source, sets, .. } = &self.new;
        format!("{:?} {digest} {:?} {sets:?}", self.change, source.version())
    }

    fn folders(&self) -> String {
        let copies: Vec<_> = self.copies.iter().map(|it| (it.fingerprint, it.digest())).collect();
        format!("{:?} {copies:?}", self.new.hosts)
    }

    /// Plans the update again, and fails if the lock, the source or a folder has changed.
    pub fn confirm(&self, context: &Context<'_>) -> Result<()> {
        let name = &self.new.name;
        let is_as_before = context.lock.get(name) == self.old.as_ref();
        let moved = match is_as_before.then(|| Self::plan(context, name)).transpose()? {
            None => "entry in the lock",
            Some(Some(again)) if again.outcome() == self.outcome() => {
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

    /// Caches that a new version is current.
    pub fn remember(&self) {
        if matches!(self.change, Change::Updated | Change::Added) {
            SourceCheck::now(SourceStatus::Current, None).save(&SourceCheck::pin_key(&self.new));
        }
    }
}

fn of_entry(context: &Context<'_>, entry: &Entry) -> Result<Option<(Change, Pin)>> {
    let Context { project, fetcher, sets, .. } = *context;
    let Some(old) = &entry.pin else {
        let Some((source, digest)) = latest(fetcher, entry)? else { return Ok(None) };
        let new = project.take_over(entry, Pin::new(&entry.name, source, digest))?;
        return Ok(Some((Change::Updated, new)));
    };
    let (kept, newer) = match old.source.registry() {
        None => (old.clone(), latest(fetcher, entry)),
        Some(source) => {
            let place = sets.place(source, &old.sets)?;
            let Some(kept) = old.in_sets(place.sets) else {
                return Ok(Some((Change::Removed, Pin { sets: BTreeSet::new(), ..old.clone() })));
            };
            let pinned = |version| {
                let (source, digest) = numbered(fetcher, source, version)?;
                Ok((digest != old.digest || source != old.source).then_some((source, digest)))
            };
            (kept, place.pinned.map_or_else(|| latest(fetcher, entry), pinned))
        }
    };
    match newer {
        Ok(Some((source, digest))) => Ok(Some((Change::Updated, Pin { source, digest, ..kept }))),
        // Leaving a set can end the grant, so the skill's own source may no longer answer.
        _ if !kept.sets.is_superset(&old.sets) => Ok(Some((Change::Regrouped, kept))),
        newer => newer.map(|_| (kept != *old).then_some((Change::Regrouped, kept))),
    }
}

/// A new member gets the hosts of the skills that its sets have brought so far.
fn of_newcomer(context: &Context<'_>, name: &str) -> Result<Option<Pin>> {
    let Context { lock, fetcher, sets, .. } = *context;
    let mut namesakes = sets.newcomers(lock).filter(|it| it.source.skill.name.as_str() == name);
    let Some(first) = namesakes.next() else { return Ok(None) };
    let own = (&first.source.address, &first.source.skill);
    if let Some(other) = namesakes.find(|it| (&it.source.address, &it.source.skill) != own) {
        return Err(fault!("{} and {} have different skills of this name", first.set, other.set));
    }
    let place = sets.place(&first.source, &BTreeSet::new())?;
    let version = place.pinned.or(first.source.version).context("a new member has a version")?;
    let (source, digest) = numbered(fetcher, &first.source, version)?;
    let pins = lock.entries().iter().filter_map(|entry| entry.pin.as_ref());
    let hosts =
        pins.filter(|pin| !pin.sets.is_disjoint(&place.sets)).flat_map(|pin| pin.hosts.clone());
    Ok(Some(Pin { hosts: hosts.collect(), sets: place.sets, ..Pin::new(name, source, digest) }))
}

/// `None` if the entry is at the latest version.
fn latest(fetcher: &Fetcher, entry: &Entry) -> Result<Option<(Source, Digest)>> {
    let latest = fetcher.latest(entry)?;
    if latest.newer.is_some() || latest.check.status == SourceStatus::Current {
        return latest.newer.transpose();
    }
    let why = latest.check.note.map(|note| format!(": {note}")).unwrap_or_default();
    let name = entry.pin.as_ref().map_or(entry.name.clone(), Pin::label);
    Err(fault!("{name} is withdrawn, and no version takes its place{why}"))
}

/// The version that a set gives.
fn numbered(fetcher: &Fetcher, source: &RegistrySkill, number: u32) -> Result<(Source, Digest)> {
    let (client, skill) =
        (fetcher.client(source)?, source.skill.at(Some(Selector::Number(number))));
    let listing = client.find(&skill)?;
    let version = listing.as_ref().and_then(|listing| skill.pick(listing));
    let version =
        version.ok_or_else(|| fault!("{}, and its set has that version", client.lacks(&skill)))?;
    if let Some(reason) = &version.yanked {
        return Err(fault!("its set has {skill}, which is withdrawn: {reason}"));
    }
    let source = RegistrySkill { version: Some(number), ..source.clone() };
    Ok((Source::Registry(source), client.digest_of(&skill, version)?))
}
