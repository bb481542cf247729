//! Compares a repository with the versions that were published from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use skillpin_api::{Listing, VersionOrigin};
use skillpin_core::Risks;

use crate::client::{Client, Reference};
use crate::commands::args::Opened;
use crate::project::lock::{Location, SecretUrl, folder_name};
use crate::skill::convert::risks_between;
use crate::skill::diff::{self, FileChange};
use crate::skill::report::risks;
use crate::system::terminal::{self, STRONG, visible, word};
use crate::upstream::Fetcher;
use crate::upstream::sources::Offer;

#[derive(Serialize)]
pub struct Changes {
    source: String,
    commit: String,
    /// Those that can run something new, or have new findings, come first.
    pub skills: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub name: String,
    pub state: State,
    /// The commit that the published version records.
    since: Option<String>,
    /// What it can run, and what the review finds, that the published version did not have.
    pub risks: Risks,
    /// For a changed skill.
    files: Vec<FileChange>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Changed,
    New,
    Gone,
}

/// A repository, and what a publisher has of it.
pub struct Mirrored<'a> {
    client: &'a Client,
    source: &'a Opened,
    /// All of the publisher's skills, by name.
    published: BTreeMap<String, Listing>,
}

impl<'a> Mirrored<'a> {
    pub fn new(client: &'a Client, source: &'a Opened, published: Vec<Listing>) -> Self {
        let published = published.into_iter().map(|it| (it.name.to_string(), it)).collect();
        Self { client, source, published }
    }

    /// Looks up the namesakes that the catalog leaves out, since all their versions are yanked.
    pub fn find_yanked(&mut self, publisher: &str, chosen: &[&Offer]) -> Result<()> {
        let unknown = chosen.iter().filter(|offer| !self.published.contains_key(&offer.name));
        let skills = unknown.filter_map(|offer| {
            Some(Reference {
                registry: None,
                publisher: publisher.into(),
                name: offer.name.parse().ok()?,
                version: None,
            })
        });
        for found in
            terminal::in_parallel("Asking", &Vec::from_iter(skills), |it| self.client.find(it))?
        {
            self.published.extend(found?.map(|it| (it.listing.name.to_string(), it.listing)));
        }
        Ok(())
    }

    /// The origin of the skill's latest version, if that is this repository.
    fn origin<'l>(&self, listing: &'l Listing) -> Option<&'l VersionOrigin> {
        let Location::Git { url, .. } = &self.source.snapshot.location else { return None };
        listing.version.origin.as_ref().filter(|origin| {
            let recorded = SecretUrl::new(&origin.repository);
            recorded.repository().eq_ignore_ascii_case(&url.repository().replace(' ', "%20"))
        })
    }

    /// The skills that were published from the part of the repository that the address names.
    fn earlier(&self) -> impl Iterator<Item = (&Listing, &VersionOrigin)> {
        let all = self.published.values().filter_map(|it| Some((it, self.origin(it)?)));
        all.filter(|(_, origin)| Path::new(&origin.path).starts_with(&self.source.folder))
    }

    pub fn names(&self) -> Vec<&str> {
        self.earlier().map(|(listing, _)| listing.name.as_str()).collect()
    }

    /// The skill from elsewhere that `offer` would replace with other content. Without this check,
    /// a third party could take over a company's own skill by using its name.
    pub fn would_displace(&self, offer: &Offer) -> Option<String> {
        let own = self.published.get(&offer.name).filter(|it| self.origin(it).is_none())?;
        let digest = self.source.snapshot.package(offer).ok().map(|it| it.digest());
        (digest != own.version.digest).then(|| format!("@{}/{}", own.publisher, own.name))
    }

    /// The changes to the `chosen` skills, and to the others that were published from here.
    pub fn changes(&self, fetcher: &Fetcher, chosen: &[&Offer]) -> Result<Changes> {
        let snapshot = &self.source.snapshot;
        let mut offers: BTreeMap<&str, &Offer> = chosen.iter().map(|it| (&*it.name, *it)).collect();
        let mut skills = Vec::new();
        for (listing, origin) in self.earlier() {
            let name = listing.name.as_str();
            match snapshot.named("", name).into_iter().find(|offer| offer.name == name) {
                Some(offer) => drop(offers.entry(name).or_insert(offer)),
                None => skills.push(Change::new(name, State::Gone, Some(origin))),
            }
        }
        for offer in self.unpublished_since(fetcher) {
            offers.entry(&offer.name).or_insert(offer);
        }
        let offers = Vec::from_iter(offers.into_values());
        let compared = terminal::in_parallel("Comparing", &offers, |offer| self.compare(offer))?;
        skills.extend(compared.into_iter().flatten());
        skills.sort_by_key(|it| (!it.risks.is_automatic(), it.risks.is_empty(), it.state as u8));
        let commit = snapshot.commit.as_ref().map(|it| it.id.clone()).unwrap_or_default();
        Ok(Changes { source: snapshot.location.to_string(), commit, skills })
    }

    /// The skills that the publisher lacks, and that the last recorded commit lacked too. If that
    /// commit is gone, all those that the publisher lacks.
    fn unpublished_since(&self, fetcher: &Fetcher) -> Vec<&'a Offer> {
        let Opened { snapshot, folder, .. } = self.source;
        let last = self.earlier().max_by_key(|(listing, _)| &listing.version.published_at);
        let Some((_, origin)) = last else { return Vec::new() };
        let mut offers = snapshot.offered(folder);
        offers.retain(|offer| !self.published.contains_key(&offer.name));
        if !offers.is_empty() {
            let then =
                fetcher.snapshots().and_then(|it| it.at(&snapshot.location, Some(&origin.commit)));
            let then = then.ok().flatten();
            let had: BTreeSet<_> =
                then.iter().flat_map(|it| &it.offers).map(|it| &it.name).collect();
            offers.retain(|offer| !had.contains(&offer.name));
        }
        offers
    }

    /// `None` if the skill is published as it is.
    fn compare(&self, offer: &Offer) -> Option<Change> {
        let (listing, package) =
            (self.published.get(&offer.name), self.source.snapshot.package(offer).ok());
        let published = listing.and_then(|it| it.version.digest);
        let state = if listing.is_some() { State::Changed } else { State::New };
        let mut change = Change::new(&offer.name, state, listing.and_then(|it| self.origin(it)));
        // A skill that cannot be packed fails with the reason, if it is chosen.
        let Some(package) = package else { return Some(change) };
        if published == Some(package.digest()) {
            return None;
        }
        // If the published version cannot be fetched, all that this one can run counts as new.
        let before = published.and_then(|digest| self.client.mirrored(digest));
        change.risks = risks_between(&folder_name(&offer.name), before.as_ref(), &package);
        if state == State::Changed {
            change.files = diff::packages(before.as_ref(), &package);
        }
        Some(change)
    }
}

impl Change {
    fn new(name: &str, state: State, origin: Option<&VersionOrigin>) -> Self {
        let since = origin.map(|origin| origin.commit.clone());
        Self { name: name.into(), state, since, risks: Risks::default(), files: Vec::new() }
    }
}

impl Changes {
    /// Every skill's risks come before the first diff.
    pub fn text(&self) -> String {
        let mut text = format!("{} is at {:.12}.\n", visible(&self.source), self.commit);
        if self.skills.is_empty() {
            text += "Nothing has changed upstream.\n";
        }
        for Change { name, state, since, risks, .. } in &self.skills {
            let since = since.as_ref().map(|commit| format!(" since {commit:.12}"));
            let said = format!("{name}{}", since.unwrap_or_default());
            text += &format!("{STRONG}{}{STRONG:#} {}\n", word(state), visible(&said));
            text += &risks::new_in_version(risks);
        }
        for Change { name, files, .. } in self.skills.iter().filter(|it| !it.files.is_empty()) {
            text += &format!("\n{STRONG}{}{STRONG:#}\n{}", visible(name), diff::for_review(files));
        }
        text + "\n"
    }
}
