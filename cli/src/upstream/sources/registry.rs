//! Checks pins against a Skillpin registry.

use anyhow::Result;
use skillpin_api::{ListingDetail, Version};
use skillpin_core::Digest;

use super::Latest;
use crate::client::Client;
use crate::project::lock::{Pin, RegistrySkill, Source};
use crate::project::{SourceCheck, SourceStatus};

/// A pin whose source is a registry.
pub struct RegistryPin<'a> {
    pub source: &'a RegistrySkill,
    pub digest: Digest,
}

impl Pin {
    pub fn in_registry(&self) -> Option<RegistryPin<'_>> {
        Some(RegistryPin { source: self.source.registry()?, digest: self.digest })
    }
}

impl RegistryPin<'_> {
    /// Whether `version` is the pinned one. If the registry withholds its digest, the number is
    /// compared.
    fn is(&self, version: &Version) -> bool {
        version.digest.map_or(self.source.version == Some(version.number), |it| it == self.digest)
    }

    /// The pinned version. If two versions share its digest, the one that is not yanked.
    fn version_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        listing.versions.iter().filter(|it| self.is(it)).min_by_key(|it| it.yanked.is_some())
    }

    /// The latest version, unless it is the pinned one.
    pub fn newer_in<'a>(&self, listing: &'a ListingDetail) -> Option<&'a Version> {
        self.source.skill.pick(listing).filter(|it| it.yanked.is_none() && !self.is(it))
    }

    pub(super) fn ask(&self, client: &Client) -> Result<Latest> {
        let RegistrySkill { skill, version, .. } = self.source;
        let listing = client.find(skill)?;
        let mut check = match &listing {
            Some(listing) => self.check(listing),
            None => SourceCheck::now(SourceStatus::Gone, Some(client.not_found_message(skill))),
        };
        // A version that was blocked and then deleted still counts as blocked.
        let lost = version.filter(|_| check.status == SourceStatus::Gone);
        let error = lost.and_then(|number| client.version_error(skill, number));
        if let Some(error) = error.filter(|error| error.code == "blocked") {
            check = SourceCheck::now(SourceStatus::Blocked, Some(error.detail));
        }
        let newer = listing.as_ref().and_then(|listing| self.newer_in(listing)).map(|latest| {
            let source = RegistrySkill { version: Some(latest.number), ..self.source.clone() };
            Ok((Source::Registry(source), client.digest_of(skill, latest)?))
        });
        Ok(Latest { check, newer })
    }

    /// The pin's status, from a listing that is already fetched.
    pub fn check(&self, listing: &ListingDetail) -> SourceCheck {
        let newer =
            self.newer_in(listing).map(|latest| format!("the latest is version {}", latest.number));
        let (status, why) = match self.version_in(listing) {
            None => (
                SourceStatus::Gone,
                Some("this version has been deleted, or is not yours to see".into()),
            ),
            Some(version) if version.blocked => (SourceStatus::Blocked, version.yanked.clone()),
            Some(version) if version.yanked.is_some() => {
                (SourceStatus::Yanked, version.yanked.clone())
            }
            Some(_) if newer.is_some() => (SourceStatus::Outdated, None),
            Some(_) => (SourceStatus::Current, None),
        };
        let is_named =
            |it: &Version| self.is(it) && self.source.version.is_none_or(|n| n == it.number);
        let misnamed = self.version_in(listing).filter(|_| !listing.versions.iter().any(is_named));
        let misnamed =
            misnamed.map(|it| format!("the lock's digest is that of version {}", it.number));
        let notes = why.into_iter().chain(misnamed).chain(newer);
        SourceCheck::now(status, notes.reduce(|notes, note| format!("{notes}; {note}")))
    }
}
