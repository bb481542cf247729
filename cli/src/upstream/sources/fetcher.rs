//! Fetches pinned packages, and checks whether they have been withdrawn.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use skillpin_core::{Digest, Package};

use super::Snapshot;
use super::snapshots::Snapshots;
use crate::client::cache::{self, VERSIONS};
use crate::client::{Address, Client, RegistryArg};
use crate::project::lock::{Entry, Location, Pin, RegistrySkill, SkillFiles, Source};
use crate::project::{DiskCopy, SourceCheck, SourceStatus, inspect};
use crate::system::exit::fault;
use crate::system::terminal;
use crate::upstream::address::FilesAddress;

/// The options for fetching packages that are not available locally.
#[derive(clap::Args, Default)]
pub struct Fetcher {
    /// Use only the cache, and do not check whether versions are yanked or blocked
    #[arg(long)]
    offline: bool,
    /// Fetch the pinned digests from this mirror, instead of the sources in the lock
    #[arg(long, value_name = "URL", conflicts_with = "offline")]
    registry: Option<Address>,
    #[arg(skip)]
    snapshots: Snapshots,
}

impl Fetcher {
    /// Notes the pins that may be fetched, so that each repository is asked only once.
    pub fn expect<'a>(&mut self, entries: impl IntoIterator<Item = &'a Entry>) {
        let sources = entries.into_iter().filter_map(|entry| entry.source.files());
        sources.for_each(|source| self.snapshots.expect(source));
    }

    pub fn snapshots(&self) -> Result<&Snapshots> {
        ensure!(!self.offline, "this run is offline");
        Ok(&self.snapshots)
    }

    /// Opens the first reading of an address that exists, and gives the folder that it names.
    pub fn open(&self, address: &FilesAddress) -> Result<(Arc<Snapshot>, String)> {
        let mut failure = None;
        for (location, folder) in &address.readings {
            match self.snapshots.latest(location) {
                Ok(Some(snapshot)) => return Ok((snapshot, folder.clone())),
                // A git server need not answer sensibly when it is asked for an index.
                Err(error) if !matches!(location, Location::Index(_)) => {
                    _ = failure.get_or_insert(error)
                }
                _ => {}
            }
        }
        failure.map_or(Ok(()), Err)?;
        let is_git = |(location, _): &&(Location, _)| matches!(location, Location::Git { .. });
        Err(match address.readings.iter().find(is_git) {
            Some((Location::Git { url, reference: Some(name) }, _)) => {
                fault!("{url} has no branch, tag or commit `{name}`")
            }
            _ => fault!("there is nothing at {}", address.readings[0].0),
        })
    }

    pub fn client(&self, source: &RegistrySkill) -> Result<Client> {
        let address = self.registry.as_ref().unwrap_or(&source.address);
        RegistryArg::of(self.registry.clone()).client_for(address)
    }

    /// The pinned package, from one of its `copies`, the cache or its source. It is cached.
    pub fn package(&self, pin: &Pin, copies: &[DiskCopy]) -> Result<Package> {
        let is_on_disk =
            pin.source.files().is_some_and(|it| matches!(it.location, Location::Path(_)));
        let package = match (inspect::find_package_locally(pin, copies), &pin.source) {
            (Some(package), _) => package,
            _ if self.offline && !is_on_disk => {
                bail!("{} is not in the cache, and this run is offline", pin.label())
            }
            (None, Source::Registry(source)) => {
                self.client(source)?.package(&source.skill, pin.digest)?
            }
            (None, Source::Files(source)) => self.among_files_or_mirrored(pin, source)?,
            (None, Source::Unknown(_)) => unreachable!("an unknown source has no pin"),
        };
        pin.verify_and_cache(package)
    }

    /// Any registry that has the digest is a mirror. The chosen one is asked when the source fails.
    fn among_files_or_mirrored(&self, pin: &Pin, source: &SkillFiles) -> Result<Package> {
        let mirrored = || {
            let client = RegistryArg::of(self.registry.clone()).client().ok()?;
            Some((client.mirrored(pin.digest)?, client.address))
        };
        if let Some((package, _)) = self.registry.as_ref().and_then(|_| mirrored()) {
            return Ok(package);
        }
        let with_digest = |commit| {
            let snapshot = self.snapshots.at(&source.location, commit)?;
            let offer = snapshot.as_ref().and_then(|it| Some((it, it.locked(&pin.name, source)?)));
            let package = offer.map(|(snapshot, offer)| snapshot.package(offer)).transpose()?;
            anyhow::Ok(snapshot.is_some().then(|| package.filter(|it| it.digest() == pin.digest)))
        };
        let (name, location) = (&pin.name, &source.location);
        let error = match (with_digest(source.commit.as_deref()), &source.commit) {
            (Ok(Some(Some(package))), _) => return Ok(package),
            // A commit cannot change, so the lock contradicts itself and no mirror can settle it.
            (Ok(Some(None)), Some(commit)) => {
                return Err(fault!(
                    "commit {commit} of {location} does not have {name} with the lock's digest, {}",
                    pin.digest
                ));
            }
            (Ok(None), Some(commit)) => match with_digest(None) {
                Ok(Some(Some(package))) => return Ok(package),
                _ => fault!("{location} no longer has commit {commit}, which {name} is pinned to"),
            },
            (Ok(_), None) => fault!("{location} no longer has {name} with the lock's digest"),
            (Err(error), _) => error,
        };
        let Some((package, mirror)) = mirrored() else {
            let ways = "`install --registry URL` fetches it from a mirror, and `update` reviews what the source has now";
            return Err(error).context(format!("cannot restore {name} ({ways})"));
        };
        terminal::warn(format_args!("{error:#}; {mirror} had its digest"));
        Ok(package)
    }

    /// Fails if the version is blocked. Returns a warning if it is yanked or gone, or the check
    /// failed.
    pub fn check_withdrawn(&self, pin: &Pin) -> Result<Option<String>> {
        let Some(published) = pin.in_registry() else { return Ok(None) };
        let (name, key) = (pin.label(), SourceCheck::pin_key(pin));
        let ask = || anyhow::Ok(published.ask(&self.client(published.source)?)?.check);
        let answer = (!self.offline).then(ask);
        // A mirror's answer is not cached, so only the pin's own registry can lift a block.
        let save =
            |check: SourceCheck| if self.registry.is_none() { check.save(&key) } else { check };
        let answer = answer.map(|answer| answer.map(save));
        let (fresh, known) = (answer.iter().flatten(), SourceCheck::cached(&key));
        let block = fresh.chain(&known).find(|it| it.status == SourceStatus::Blocked);
        let why = |check: &SourceCheck| check.note.clone().unwrap_or_default();
        if let Some(block) = block {
            return Err(fault!(
                "{name} is blocked: {}; `skillpin update` or `skillpin remove` gets rid of it",
                why(block)
            ));
        }
        Ok(answer.and_then(|answer| match answer {
            Ok(check) if check.status == SourceStatus::Yanked => {
                Some(format!("{name} is yanked: {}", why(&check)))
            }
            Ok(check) if check.status == SourceStatus::Gone => {
                Some(format!("{name} is gone: {}", why(&check)))
            }
            Ok(_) => None,
            Err(error) => Some(format!("cannot ask whether {name} is withdrawn: {error:#}")),
        }))
    }

    /// Whether `digest` is a version of the pinned skill, and its files can be had again.
    pub fn is_version(&self, pin: &Pin, digest: Digest) -> bool {
        let source = pin.source.registry().filter(|_| !self.offline);
        let listing = || source.and_then(|it| self.client(it).ok()?.find(&it.skill).ok()?);
        digest == pin.digest
            || (cache::read_json(VERSIONS, &pin.version_key(digest)) == Some(true)
                && cache::package(digest).is_some())
            || listing().is_some_and(|it| it.versions.iter().any(|it| it.digest == Some(digest)))
    }
}

impl Pin {
    /// Caches the pinned package. Fails if a registry's package is of a skill with another name.
    pub fn verify_and_cache(&self, package: Package) -> Result<Package> {
        let name = package.instructions().entry.name;
        if self.source.registry().is_some() && name != self.name {
            return Err(fault!("the package that {} pins is of the skill `{name}`", self.label()));
        }
        cache::store_package(&package);
        cache::write_json(VERSIONS, &self.version_key(package.digest()), &true);
        Ok(package)
    }

    fn version_key(&self, digest: Digest) -> String {
        format!("{} {} {digest}", self.source.place(), self.name)
    }
}
