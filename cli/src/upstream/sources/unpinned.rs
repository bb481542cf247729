//! Finds the files that an entry of the `skills` CLI stands for. It records a hash, and no commit.

use anyhow::{Context, Result};
use skillpin_core::{Package, SKILL_MD};

use super::{Fetcher, Offer, Snapshot};
use crate::client::cache;
use crate::project::inspect::HashMatch;
use crate::project::lock::{Entry, Location, Lock, Pin};
use crate::project::{Project, index_hash};
use crate::skill::convert::package_of;
use crate::system::exit::fault;

/// How many earlier versions of a skill are compared with the hash.
const VERSIONS_TRIED: usize = 200;

/// The version of a skill that has an entry's hash.
pub struct Hashed {
    /// It has no hosts.
    pub pin: Pin,
    pub package: Package,
    /// Whether the package is all that the source has, so that the pin can be fetched again.
    pub is_whole: bool,
}

impl Snapshot {
    /// Whether the skill has the hash or the served digest of `entry`.
    pub(super) fn hash_match(&self, entry: &Entry, offer: &Offer) -> Result<Option<HashMatch>> {
        if let Some(locked) = entry.served
            && let Some(served) = offer.served_digest()?
        {
            return Ok((served == locked).then_some(HashMatch::Whole));
        }
        let hash = entry.hash.as_ref().context("the lock has no hash to compare with")?;
        let files = self.source_files(offer)?;
        let found = files.compare(hash)?;
        // What this version leaves out may explain a copy of the locked one too.
        files.remember(hash, found.and_then(|_| self.package(offer).ok()).as_ref());
        Ok(found)
    }
}

impl Fetcher {
    /// Reads the lock, after asking the registries about pins that may hold an [`index_hash`].
    pub fn settled_lock(&self, project: &Project) -> Result<Lock> {
        let lock = project.lock()?;
        let settle = |pin: &Pin| {
            let (source, hash) = (pin.source.registry()?, pin.digest);
            let client = self.snapshots().and_then(|_| self.client(source)).ok()?;
            let versions = client.find(&source.skill).ok()??.versions;
            versions.iter().all(|it| it.digest != Some(hash)).then_some(())?;
            let meant = versions.iter().filter(|it| source.version.is_none_or(|n| n == it.number));
            let mut packages =
                meant.take(VERSIONS_TRIED).filter_map(|it| client.mirrored(it.digest?));
            packages
                .find(|it| index_hash::is_of(it, hash))
                .map(|it| index_hash::remember(hash, &it))
        };
        let settled =
            lock.entries().iter().filter_map(index_hash::in_doubt).filter_map(settle).count();
        if settled > 0 { project.lock() } else { Ok(lock) }
    }

    /// Looks in the source as it is now, and then back through a repository's history.
    pub fn find_hashed(&self, entry: &Entry) -> Result<Hashed> {
        let Entry { name, source: whole, .. } = entry;
        let source =
            whole.files().with_context(|| format!("the source of {name} is of an unknown kind"))?;
        let snapshots = self.snapshots().with_context(|| format!("cannot fetch {name}"))?;
        let latest = snapshots.latest(&source.location)?;
        let latest = latest.ok_or_else(|| fault!("{whole}, the source of {name}, is gone"))?;
        let offer = latest.locked(name, source);
        if let Some(found) = offer.map(|offer| hashed(entry, &latest, offer)).transpose()?.flatten()
        {
            return Ok(found);
        }
        let folder = source.folder.as_ref().or(offer.map(|offer| &offer.folder));
        if let (Some(tip), Location::Git { reference, .. }, Some((folder, hash))) =
            (&latest.commit, &source.location, folder.zip(entry.hash.as_ref()))
        {
            let versions = tip.repository.versions_of(reference.as_deref(), &tip.id, folder)?;
            for commit in versions.iter().take(VERSIONS_TRIED) {
                if let Some(files) = tip.repository.source_files(commit, folder)?
                    && files.compare(hash)?.is_some()
                    && let Some(snapshot) = snapshots.at(&source.location, Some(commit))?
                    && let Some(offer) = snapshot.locked(name, source)
                    && let Some(found) = hashed(entry, &snapshot, offer)?
                {
                    return Ok(found);
                }
            }
        }
        Err(fault!(
            "{whole} no longer has the files that the lock has for {name}; \
             `skillpin update {}` reviews what it has now",
            entry.folder
        ))
    }
}

fn hashed(entry: &Entry, snapshot: &Snapshot, offer: &Offer) -> Result<Option<Hashed>> {
    let Some(found) = snapshot.hash_match(entry, offer)? else { return Ok(None) };
    let mut package = snapshot.package(offer)?;
    if found == HashMatch::MainFileOnly {
        let main = package.file(SKILL_MD).unwrap_or_default().into();
        package = package_of(&[(SKILL_MD.into(), main)].into()).context("it has a SKILL.md")?;
    }
    cache::store_package(&package);
    let source = snapshot.source_of(offer);
    let pin = Pin::new(&entry.name, source, package.digest());
    Ok(Some(Hashed { pin, package, is_whole: found == HashMatch::Whole }))
}
