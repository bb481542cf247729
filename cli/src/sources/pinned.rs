//! Skills that are pinned in a registry.

use anyhow::{Result, ensure};
use skillpin_api::{ListingDetail, Version};
use skillpin_core::{Digest, Package};

use super::{CHECKS, Check, Standing};
use crate::lock::Pin;
use crate::outcome::fault;
use crate::project::{Held, Project};
use crate::registry::{Address, Choice, Client};
use crate::{cache, inspect};

/// Where packages come from, besides the cache.
#[derive(clap::Args, Default)]
pub struct Supply {
    /// Use nothing but the cache
    #[arg(long)]
    offline: bool,
    /// Fetch the same digests from this registry, instead of the ones that the lock names
    #[arg(long, value_name = "URL", conflicts_with = "offline")]
    registry: Option<Address>,
}

impl Supply {
    pub fn client(&self, pin: &Pin) -> Result<Client> {
        ensure!(!self.offline, "{} is not in the cache, and this run is offline", pin.reference());
        let address = self.registry.as_ref().unwrap_or(&pin.registry);
        Choice::of(self.registry.clone()).client_for(address)
    }

    /// The pinned package, from one of its `copies`, the cache or the registry.
    pub fn package(&self, pin: &Pin, copies: &[Held]) -> Result<Package> {
        let package = match inspect::at_hand(pin, copies) {
            Some(package) => package,
            None => self.client(pin)?.package(&pin.skill, pin.digest)?,
        };
        pin.admit(package)
    }

    /// Fails if replacing or removing `held` would lose something that cannot be fetched again.
    pub fn ensure_unedited(&self, project: &Project, pin: &Pin, held: &Held) -> Result<()> {
        let path = project.label(&held.path);
        if held.has_repository() {
            return Err(fault!("{path} holds a git repository; pass --force to discard it"));
        }
        // After a pull, a folder that git ignores still holds the version that was pinned before.
        let is_version = |digest| digest == pin.digest || self.is_published(pin, digest);
        if held.is_vacant() || held.digest().is_some_and(is_version) {
            return Ok(());
        }
        Err(fault!(
            "{path} has local edits, which `skillpin verify` shows; pass --force to discard them"
        ))
    }

    fn is_published(&self, pin: &Pin, digest: Digest) -> bool {
        let listing = || self.client(pin).and_then(|client| client.find(&pin.skill)).ok().flatten();
        cache::package(digest).is_some()
            || listing().is_some_and(|it| it.versions.iter().any(|it| it.digest == digest))
    }
}

impl Pin {
    /// The latest version, unless that is what is pinned.
    pub fn newer_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        self.skill.pick(listing).filter(|it| it.yanked.is_none() && it.digest != self.digest)
    }

    /// Caches a package of this pin's digest, unless it is another skill under this one's name.
    pub fn admit(&self, package: Package) -> Result<Package> {
        let name = package.instructions().entry.name;
        if name != self.skill.name.as_str() {
            return Err(fault!(
                "the package that {} pins is of the skill `{name}`",
                self.reference()
            ));
        }
        cache::keep_package(&package);
        Ok(package)
    }
}

pub(super) fn key(pin: &Pin) -> String {
    format!("{} {}", pin.url(), pin.digest)
}

pub(super) fn ask(pin: &Pin) -> Result<Check> {
    let client = Supply::default().client(pin)?;
    Ok(match client.find(&pin.skill)? {
        Some(listing) => standing(pin, &listing),
        None => Check::now(Standing::Gone, Some(client.absence(&pin.skill))),
    })
}

/// Keeps what a listing says of a pin, as if its source had been asked.
pub fn remember_listing(pin: &Pin, listing: &ListingDetail) -> Standing {
    let check = standing(pin, listing);
    cache::keep_note(CHECKS, &key(pin), &check);
    check.standing
}

fn standing(pin: &Pin, listing: &ListingDetail) -> Check {
    let newer =
        pin.newer_in(listing).map(|latest| format!("the latest is version {}", latest.number));
    let (standing, why) = match pin.by_digest().pick(listing) {
        None => (Standing::Gone, Some("this version has been deleted".into())),
        Some(version) if version.yanked.is_some() => (Standing::Yanked, version.yanked.clone()),
        Some(_) if newer.is_some() => (Standing::Outdated, None),
        Some(_) => (Standing::Current, None),
    };
    let is_named =
        |it: &Version| it.digest == pin.digest && pin.version.is_none_or(|n| n == it.number);
    let misnamed = pin.by_digest().pick(listing).filter(|_| !listing.versions.iter().any(is_named));
    let misnamed = misnamed.map(|it| format!("the lock's digest is that of version {}", it.number));
    let notes = why.into_iter().chain(misnamed).chain(newer);
    Check::now(standing, notes.reduce(|notes, note| format!("{notes}; {note}")))
}
