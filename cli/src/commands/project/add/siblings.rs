//! Offers the skills that an added skill needs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use skillpin_core::SKILL_MD;

use super::fetch::{Fetched, Session, Wanted};
use crate::client::Reference;
use crate::project::lock::{Location, folder_name};
use crate::system::terminal::{self, in_words};
use crate::upstream::needs::{self, Need};

/// Adds to `fetched` the skills that they need, and that those need, if the user agrees.
pub fn offer(session: &Session<'_>, fetched: &mut Vec<Fetched>, is_agreed: bool) -> Result<()> {
    let mut next = 0;
    while let Some(skill) = fetched.get(next) {
        let (name, mut lacking, mut warnings) =
            (skill.pin.name.clone(), BTreeMap::new(), Vec::new());
        let mut needed = Vec::new();
        for need in needs::of(&skill.package) {
            let is_locked = |name: &str| session.lock.get(&folder_name(name)).is_some();
            match find(session, skill, &need) {
                Some(wanted) if is_locked(wanted.name()) => {}
                Some(wanted) => needed.push(wanted),
                None if need.sibling().is_some_and(is_locked) => {}
                None if matches!(&need, Need::Path { rest, .. } if rest.ends_with(SKILL_MD)) => {
                    warnings.extend(need.sibling().map(|it| {
                        format!("it links to the skill {it}, which its source does not offer")
                    }))
                }
                None => {}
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
            warnings.push(format!("it needs {names}, which --with-dependencies adds"));
        }
        fetched[next].warnings.extend(warnings);
        next += 1;
    }
    Ok(())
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
