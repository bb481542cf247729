//! Turns each skill that is wanted into a pin and its package.

use std::sync::Arc;

use anyhow::{Result, ensure};
use skillpin_core::{LeftOut, Package};

use crate::client::cache::Kept;
use crate::client::{Reference, Selector};
use crate::commands::args::Remote;
use crate::project::lock::{Entry, Location, Lock, Pin, RegistrySkill, Source, folder_name};
use crate::project::{SourceCheck, SourceStatus};
use crate::system::exit::fault;
use crate::system::terminal::{self, in_words};
use crate::upstream::Fetcher;
use crate::upstream::needs::{self, Need};
use crate::upstream::sources::{Offer, Snapshot, whole_package};

/// A longer name leaves no room for the name of its staging folder.
const LONGEST_NAME: usize = 160;

#[derive(Clone)]
pub enum Wanted {
    Published(Reference),
    /// One of a snapshot's offers, by its index.
    Offered(Arc<Snapshot>, usize),
}

impl Wanted {
    pub fn offered(snapshot: &Arc<Snapshot>, offer: &Offer) -> Self {
        let index = snapshot.offers.element_offset(offer).expect("the offer is the snapshot's");
        Self::Offered(snapshot.clone(), index)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Published(skill) => skill.name.as_str(),
            Self::Offered(snapshot, index) => &snapshot.offers[*index].name,
        }
    }
}

pub struct Fetched {
    pub wanted: Wanted,
    /// It has the hosts of the pin that it replaces, and no others yet.
    pub pin: Pin,
    pub package: Kept,
    pub needs: Vec<Need>,
    /// What the source says of the pin.
    pub check: SourceCheck,
    pub warnings: Vec<String>,
}

pub struct Session<'a> {
    pub lock: &'a Lock,
    pub fetcher: &'a Fetcher,
    pub remote: &'a Remote,
}

impl Session<'_> {
    pub fn fetch_all(&self, wanted: &[Wanted]) -> Result<Vec<Fetched>> {
        let fetch = |wanted: &Wanted| {
            let old = self.lock.get(&folder_name(wanted.name()));
            let (mut pin, package, check, warnings) = match wanted {
                Wanted::Published(skill) => self.published(skill, old)?,
                Wanted::Offered(snapshot, index) => {
                    self.offered(snapshot, &snapshot.offers[*index], old)?
                }
            };
            pin.hosts =
                old.and_then(|old| Some(old.pin.as_ref()?.hosts.clone())).unwrap_or_default();
            let package = pin.verify_and_cache(package)?;
            Ok(Fetched {
                wanted: wanted.clone(),
                needs: Vec::from_iter(needs::of(&package)),
                package: Kept::new(package),
                pin,
                check,
                warnings,
            })
        };
        terminal::in_parallel("Fetching", wanted, fetch)?.into_iter().collect()
    }

    fn published(
        &self,
        skill: &Reference,
        old: Option<&Entry>,
    ) -> Result<(Pin, Package, SourceCheck, Vec<String>)> {
        let client = self.remote.client_for(skill)?;
        let plain = Reference { registry: None, ..skill.at(None) };
        let mut source =
            RegistrySkill { address: client.address.clone(), skill: plain, version: None };
        ensure_same_place(old, &Source::Registry(source.clone()))?;
        let old = old.and_then(|entry| entry.pin.as_ref()?.in_registry());
        let kept = old.as_ref().filter(|_| skill.version.is_none());
        let asked = kept
            .map_or_else(|| skill.clone(), |kept| skill.at(Some(Selector::Digest(kept.digest))));
        let (listing, version) = client.resolve(&asked)?;
        let is_new = old.as_ref().is_none_or(|old| Some(old.digest) != version.digest);
        if let Some(reason) = version.yanked.as_ref().filter(|_| is_new) {
            return Err(fault!("{}@{} has been yanked: {reason}", source.skill, version.number));
        }
        let newer = kept.and_then(|kept| kept.newer_in(&listing));
        let warnings =
            newer.map(|it| stays(skill.name.as_str(), &format!("version {}", it.number)));
        source.version = kept.and_then(|kept| kept.source.version).or(Some(version.number));
        let pin = Pin::new(
            skill.name.as_str(),
            Source::Registry(source),
            client.digest_of(skill, &version)?,
        );
        let check = pin.in_registry().expect("its source is a registry").check(&listing);
        let package = client.package(skill, pin.digest)?;
        Ok((pin, package, check, Vec::from_iter(warnings)))
    }

    fn offered(
        &self,
        snapshot: &Snapshot,
        offer: &Offer,
        old: Option<&Entry>,
    ) -> Result<(Pin, Package, SourceCheck, Vec<String>)> {
        let name = old.map_or(&offer.name, |old| &old.name);
        ensure!(
            name.len() <= LONGEST_NAME,
            "the name of the skill in {} is too long for a folder",
            offer.folder
        );
        let source = snapshot.source_of(offer);
        ensure_same_place(old, &source)?;
        let same = old.and_then(|old| old.source.files()).filter(|it| it.folder.is_some());
        if let Some(other) = same.and_then(|old| {
            snapshot.offers.iter().find(|it| Some(&it.folder) == old.folder.as_ref())
        }) && other.folder != offer.folder
            && folder_name(&other.name) == folder_name(&offer.name)
        {
            return Err(fault!(
                "the lock already has {name} from {} there; remove that first",
                other.folder
            ));
        }
        let skill = snapshot.skill(offer)?;
        let left_out = skill.left_out().iter().filter(|(_, why)| **why != LeftOut::Litter);
        let left_out = in_words(left_out.map(|(path, _)| path).take(10));
        let mut warnings = Vec::from_iter(
            (!left_out.is_empty()).then(|| format!("the package leaves out {left_out}")),
        );
        if matches!(&snapshot.location, Location::Git { url, .. } | Location::Download(url) if url.has_secret())
        {
            warnings.push("the lock has its address without what may be credentials".into());
        }
        let package = whole_package(skill, name)?;

        let names_no_version = matches!(snapshot.location, Location::Git { reference: None, .. });
        let kept = old.and_then(|old| old.pin.as_ref()).filter(|old| {
            let is_followed =
                |it: &_| names_no_version || snapshot.commit.is_none() || *it == snapshot.location;
            old.source.files().is_some_and(|old| is_followed(&old.location))
        });
        let current = SourceCheck::now(SourceStatus::Current, None);
        let Some(kept) = kept else {
            return Ok((Pin::new(name, source, package.digest()), package, current, warnings));
        };
        let pin = Pin::new(name, kept.source.clone(), kept.digest);
        if package.digest() == pin.digest {
            return Ok((pin, package, current, warnings));
        }
        warnings = vec![stays(&pin.folder(), "what its source has now")];
        let check = self.fetcher.latest(old.expect("it has a pin"))?.check;
        Ok((pin, self.fetcher.package(kept, &[])?, check, warnings))
    }
}

fn stays(name: &str, newer: &str) -> String {
    format!("it stays pinned; `skillpin update {name}` reviews {newer}")
}

/// A name belongs to one source, so that no other can take its place unnoticed.
fn ensure_same_place(old: Option<&Entry>, new: &Source) -> Result<()> {
    let Some(Entry { name, source, .. }) = old.filter(|old| !old.source.has_place_of(new)) else {
        return Ok(());
    };
    let skills = source.registry().zip(new.registry()).filter(|(old, new)| old.skill == new.skill);
    let moved = skills.map_or("", |_| ", or edit the address there if the registry has moved");
    Err(fault!("the lock already has {name} from {}; remove that first{moved}", source.address()))
}
