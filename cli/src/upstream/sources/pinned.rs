//! Checks pins against a Skillpin registry.

use anyhow::Result;
use skillpin_api::{ListingDetail, Version};
use skillpin_core::Package;

use crate::client::{Client, cache};
use crate::project::lock::Pin;
use crate::project::{SourceCheck, SourceStatus};
use crate::system::exit::fault;

impl Pin {
    /// Whether `version` is the pinned one. If the registry withholds its digest, the number is
    /// compared.
    fn is(&self, version: &Version) -> bool {
        version.digest.map_or(self.version == Some(version.number), |digest| digest == self.digest)
    }

    /// The pinned version. If two versions share its digest, the one that is not yanked.
    pub fn version_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        listing.versions.iter().filter(|it| self.is(it)).min_by_key(|it| it.yanked.is_some())
    }

    /// The latest version, unless it is the pinned one.
    pub fn newer_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        self.skill.pick(listing).filter(|it| it.yanked.is_none() && !self.is(it))
    }

    /// Caches the pinned package. Fails if it contains a skill with a different name.
    pub fn verify_and_cache(&self, package: Package) -> Result<Package> {
        let name = package.instructions().entry.name;
        if name != self.skill.name.as_str() {
            return Err(fault!(
                "the package that {} pins is of the skill `{name}`",
                self.reference()
            ));
        }
        cache::store_package(&package);
        Ok(package)
    }
}

pub(super) fn ask(client: &Client, pin: &Pin) -> Result<SourceCheck> {
    let check = match client.find(&pin.skill)? {
        Some(listing) => check_from_listing(pin, &listing),
        None => SourceCheck::now(SourceStatus::Gone, Some(client.not_found_message(&pin.skill))),
    };
    // A version that was blocked and then deleted still counts as blocked.
    let lost = pin.version.filter(|_| check.status == SourceStatus::Gone);
    Ok(match lost.and_then(|number| client.version_error(&pin.skill, number)) {
        Some(version_error) if version_error.code == "blocked" => {
            SourceCheck::now(SourceStatus::Blocked, Some(version_error.detail))
        }
        _ => check,
    })
}

/// Derives a pin's status from a listing that is already fetched, and caches it.
pub fn cache_status(pin: &Pin, listing: &ListingDetail) -> SourceStatus {
    check_from_listing(pin, listing).save(&SourceCheck::pin_key(pin)).status
}

fn check_from_listing(pin: &Pin, listing: &ListingDetail) -> SourceCheck {
    let newer =
        pin.newer_in(listing).map(|latest| format!("the latest is version {}", latest.number));
    let (status, why) = match pin.version_in(listing) {
        None => (
            SourceStatus::Gone,
            Some("this version has been deleted, or is not yours to see".into()),
        ),
        Some(version) if version.blocked => (SourceStatus::Blocked, version.yanked.clone()),
        Some(version) if version.yanked.is_some() => (SourceStatus::Yanked, version.yanked.clone()),
        Some(_) if newer.is_some() => (SourceStatus::Outdated, None),
        Some(_) => (SourceStatus::Current, None),
    };
    let is_named = |it: &Version| pin.is(it) && pin.version.is_none_or(|n| n == it.number);
    let misnamed = pin.version_in(listing).filter(|_| !listing.versions.iter().any(is_named));
    let misnamed = misnamed.map(|it| format!("the lock's digest is that of version {}", it.number));
    let notes = why.into_iter().chain(misnamed).chain(newer);
    SourceCheck::now(status, notes.reduce(|notes, note| format!("{notes}; {note}")))
}
