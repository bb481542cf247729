//! Offers the skills that an added skill needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use skillpin_core::SKILL_MD;

use super::fetch::{Fetched, Session, Wanted};
use crate::client::Reference;
use crate::project::lock::{Location, folder_name};
use crate::system::terminal::{self, in_words};
use crate::upstream::needs::Need;

/// Adds to `fetched` the skills that they need, and that those need, if the user agrees. Returns
/// each needed skill that the lock already has, with the one that needs it.
pub fn offer(
    session: &Session<'_>,
    fetched: &mut Vec<Fetched>,
    is_agreed: bool,
) -> Result<Vec<(String, String)>> {
    let (mut next, mut locked) = (0, Vec::new());
    while let Some(skill) = fetched.get(next) {
        let (name, mut lacking, mut warnings) =
            (skill.pin.name.clone(), BTreeMap::new(), BTreeSet::new());
        let mut needed = Vec::new();
        for need in skill.needs.clone() {
            let found = find(session, skill, &need);
            let folder = found.as_ref().map(Wanted::name).or(need.sibling()).map(folder_name);
            let entry = folder.as_ref().and_then(|folder| session.lock.get(folder));
            // Installed skills lie side by side, each under its own name.
            if let Need::Path { rest, .. } = &need {
                let is_installed = found.is_some() || entry.is_some();
                if (is_installed || rest.ends_with(".md"))
                    && (!is_installed || need.sibling() != folder.as_deref())
                {
                    warnings.insert(format!("its reference to {rest}, outside its folder, leads nowhere once it is installed"));
                }
            }
            match entry {
                Some(entry) => locked.push((entry.name.clone(), name.clone())),
                None => needed.extend(found),
            }
        }
        for wanted in needed {
            let folder = folder_name(wanted.name());
            match fetched.iter_mut().find(|it| it.pin.folder() == folder) {
                Some(other) if other.pin.is_by_itself() || other.pin.name == name => {}
                Some(other) => drop(other.pin.needed_by.insert(name.clone())),
                None => drop(lacking.insert(folder, wanted)),
            }
        }
        let names = in_words(lacking.values().map(Wanted::name));
        let question = format!(
            "{name} needs {names}. Add {} too?",
            if lacking.len() == 1 { "it" } else { "them" }
        );
        if !lacking.is_empty() && (is_agreed || terminal::confirm(&question)? == Some(true)) {
            for mut sibling in session.fetch_all(&Vec::from_iter(lacking.into_values()))? {
                sibling.pin.needed_by.insert(name.clone());
                fetched.push(sibling);
            }
        } else if !lacking.is_empty() {
            warnings.insert(format!("it needs {names}, which --with-dependencies adds"));
        }
        fetched[next].warnings.extend(warnings);
        next += 1;
    }
    Ok(locked)
}

/// The skill that `need` means, in the source of `skill`.
fn find(session: &Session<'_>, skill: &Fetched, need: &Need) -> Option<Wanted> {
    match &skill.wanted {
        Wanted::Published(own) => {
            let name = need.sibling()?;
            let typed = if name.starts_with('@') {
                name.into()
            } else {
                format!("@{}/{name}", own.publisher)
            };
            // A skill cannot send the user to another registry.
            let other = Reference { registry: own.registry.clone(), ..typed.parse().ok()? };
            session.remote.client_for(&other).ok()?.find(&other).ok()??;
            Some(Wanted::Published(other))
        }
        Wanted::Offered(snapshot, index) => {
            let own = Path::new(&snapshot.offers[*index].folder);
            let offer = match (need, need.path_from(own.to_str()?)) {
                (_, Some(path)) => (snapshot.offers.iter()).rfind(|it| {
                    Path::new(&path).starts_with(&it.folder) && !own.starts_with(&it.folder)
                }),
                (Need::Named(name), _) => snapshot.named("", name).first().copied(),
                _ => None,
            };
            offer
                .map(|offer| Wanted::offered(snapshot, offer))
                .or_else(|| beside(session, skill, need))
        }
    }
}

/// A skill in the folder next to one that was added by its own path.
fn beside(session: &Session<'_>, skill: &Fetched, need: &Need) -> Option<Wanted> {
    let source = skill.pin.source.files().filter(|source| source.folder.is_none())?;
    let Location::Path(path) = &source.location else { return None };
    let name = need.sibling().filter(|name| folder_name(name) == *name)?;
    let folder = Some(path.with_file_name(name))
        .filter(|it| path.is_dir() && it.join(SKILL_MD).is_file())?;
    let snapshot = session.fetcher.snapshots().ok()?.latest(&Location::Path(folder)).ok()??;
    Some(Wanted::offered(&snapshot, snapshot.offers.first()?))
}
