//! Skills that are pinned in a registry.

use anyhow::Result;
use skillpin_api::{ListingDetail, Version};
use skillpin_core::Package;

use crate::client::{Client, cache};
use crate::project::lock::Pin;
use crate::project::{Check, Standing};
use crate::system::exit::fault;

impl Pin {
    /// Whoever may no longer download a version is not told its digest, and goes by its number.
    fn is(&self, version: &Version) -> bool {
        version.digest.map_or(self.version == Some(version.number), |digest| digest == self.digest)
    }

    /// The pinned version. Two may have its digest, and only one of them be yanked.
    pub fn version_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        listing.versions.iter().filter(|it| self.is(it)).min_by_key(|it| it.yanked.is_some())
    }

    /// The latest version, unless that is what is pinned.
    pub fn newer_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        self.skill.pick(listing).filter(|it| it.yanked.is_none() && !self.is(it))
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

pub(super) fn ask(client: &Client, pin: &Pin) -> Result<Check> {
    let check = match client.find(&pin.skill)? {
        Some(listing) => standing(pin, &listing),
        None => Check::now(Standing::Gone, Some(client.absence(&pin.skill))),
    };
    // A version that was blocked and then deleted is no less harmful.
    let lost = pin.version.filter(|_| check.standing == Standing::Gone);
    Ok(match lost.and_then(|number| client.fate(&pin.skill, number)) {
        Some(fate) if fate.code == "blocked" => Check::now(Standing::Blocked, Some(fate.detail)),
        _ => check,
    })
}

/// Keeps what a listing says of a pin, as if its source had been asked.
pub fn remember_listing(pin: &Pin, listing: &ListingDetail) -> Standing {
    standing(pin, listing).keep(&Check::pin_key(pin)).standing
}

fn standing(pin: &Pin, listing: &ListingDetail) -> Check {
    let newer =
        pin.newer_in(listing).map(|latest| format!("the latest is version {}", latest.number));
    let (standing, why) = match pin.version_in(listing) {
        None => {
            (Standing::Gone, Some("this version has been deleted, or is not yours to see".into()))
        }
        Some(version) if version.blocked => (Standing::Blocked, version.yanked.clone()),
        Some(version) if version.yanked.is_some() => (Standing::Yanked, version.yanked.clone()),
        Some(_) if newer.is_some() => (Standing::Outdated, None),
        Some(_) => (Standing::Current, None),
    };
    let is_named = |it: &Version| pin.is(it) && pin.version.is_none_or(|n| n == it.number);
    let misnamed = pin.version_in(listing).filter(|_| !listing.versions.iter().any(is_named));
    let misnamed = misnamed.map(|it| format!("the lock's digest is that of version {}", it.number));
    let notes = why.into_iter().chain(misnamed).chain(newer);
    Check::now(standing, notes.reduce(|notes, note| format!("{notes}; {note}")))
}
