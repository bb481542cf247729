//! Fetches pinned packages, and checks whether they have been withdrawn.

use anyhow::{Result, ensure};
use skillpin_core::{Digest, Package};

use super::pinned;
use crate::client::{Address, Client, RegistryArg, cache};
use crate::project::lock::Pin;
use crate::project::{DiskCopy, SourceCheck, SourceStatus, inspect};
use crate::system::exit::fault;

/// The options for fetching packages that are not available locally.
#[derive(clap::Args, Default)]
pub struct Fetcher {
    /// Use only the cache, and do not check whether versions are yanked or blocked
    #[arg(long)]
    offline: bool,
    /// Fetch the pinned digests from this mirror, instead of the registries in the lock
    #[arg(long, value_name = "URL", conflicts_with = "offline")]
    registry: Option<Address>,
}

impl Fetcher {
    pub fn client(&self, pin: &Pin) -> Result<Client> {
        ensure!(!self.offline, "{} is not in the cache, and this run is offline", pin.reference());
        let address = self.registry.as_ref().unwrap_or(&pin.registry);
        RegistryArg::of(self.registry.clone()).client_for(address)
    }

    /// The pinned package, from one of its `copies`, the cache or the registry.
    pub fn package(&self, pin: &Pin, copies: &[DiskCopy]) -> Result<Package> {
        let package = match inspect::find_package_locally(pin, copies) {
            Some(package) => package,
            None => self.client(pin)?.package(&pin.skill, pin.digest)?,
        };
        pin.verify_and_cache(package)
    }

    /// Fails if the version is blocked. Returns a warning if it is yanked or gone, or the check
    /// failed.
    pub fn check_withdrawn(&self, pin: &Pin) -> Result<Option<String>> {
        let (name, key) = (pin.reference(), SourceCheck::pin_key(pin));
        let answer = (!self.offline).then(|| pinned::ask(&self.client(pin)?, pin));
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

    /// Whether `digest` is a published version, so that its files can be fetched again.
    pub fn is_version(&self, pin: &Pin, digest: Digest) -> bool {
        let listing = || self.client(pin).and_then(|client| client.find(&pin.skill)).ok().flatten();
        digest == pin.digest
            || cache::package(digest).is_some()
            || listing().is_some_and(|it| it.versions.iter().any(|it| it.digest == Some(digest)))
    }
}
