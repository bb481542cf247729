//! What has become of a locked skill at its source.

mod git;
mod pinned;
mod supply;
mod well_known;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use git::Clones;
pub use pinned::remember_listing;
use serde::{Deserialize, Serialize};
use skillpin_core::{Fields, SKILL_MD};
pub use supply::Supply;

use crate::input::Folder;
use crate::lock::{Entry, Source};
use crate::project::{Place, Project};
use crate::{cache, disk, inspect, terminal};

const CHECKS: &str = "checks";

/// A source's answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    pub standing: Standing,
    /// For people: the newer version, or the reason for a yank.
    pub note: Option<String>,
    /// RFC 3339, in UTC.
    pub at: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Current,
    Outdated,
    Yanked,
    Blocked,
    Gone,
}

impl Check {
    fn now(standing: Standing, note: Option<String>) -> Self {
        Self {
            standing,
            note,
            at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        }
    }

    /// Stores it as the latest answer, and gives that. Losing sight of a version does not unblock it.
    fn keep(self, key: &str) -> Self {
        let known = cache::note::<Self>(CHECKS, key).filter(|_| self.standing == Standing::Gone);
        let check = known.filter(|it| it.standing == Standing::Blocked).unwrap_or(self);
        cache::keep_note(CHECKS, key, &check);
        check
    }

    /// The latest answer about exactly this entry, from any project of this user.
    pub fn last(entry: &Entry) -> Option<Self> {
        cache::note(CHECKS, &key(entry))
    }
}

/// What an answer is about.
pub fn key(entry: &Entry) -> String {
    let Entry { name, source, hash, served, pin, .. } = entry;
    pin.as_ref().map_or_else(|| format!("{name} {source:?} {hash:?} {served:?}"), pinned::key)
}

/// Asks each entry's source, and keeps the answers.
pub fn ask(project: &Project, entries: &[&Entry]) -> Result<Vec<Result<Check>>> {
    let clones = Clones::for_entries(entries);
    terminal::in_parallel("Asking", entries, |entry| {
        let check = match (&entry.pin, &entry.source) {
            (Some(pin), _) => pinned::ask(&Supply::default().client(pin)?, pin)?,
            (_, Source::WellKnown(url)) => well_known::ask(entry, url)?,
            (_, Source::Folder(folder)) => {
                compare(entry, find_skill(folder, &entry.name, &project.places(entry)?)?)?
            }
            (_, Source::Git { url, revision, skill_md }) => match clones.get(url, revision)? {
                Some(clone) => compare(entry, in_clone(clone, entry, skill_md.as_deref())?)?,
                None => Check::now(Standing::Gone, Some("its branch or tag is gone".into())),
            },
            (_, Source::Unknown(_)) => bail!("its kind of source is not known"),
        };
        Ok(check.keep(&key(entry)))
    })
}

fn compare(entry: &Entry, source: Option<PathBuf>) -> Result<Check> {
    let standing = match source {
        None => Standing::Gone,
        Some(_) if entry.hash.is_none() => bail!("the lock has no hash to compare with"),
        Some(folder) if inspect::remember_source(entry, &folder)? => Standing::Current,
        Some(_) => Standing::Outdated,
    };
    Ok(Check::now(standing, None))
}

/// Where the lock says, or wherever it has moved to. A link out of the clone is not followed.
fn in_clone(clone: &Path, entry: &Entry, skill_md: Option<&str>) -> Result<Option<PathBuf>> {
    let clone = disk::resolve(clone)?;
    let inside = |path: PathBuf| path.canonicalize().ok().filter(|real| real.starts_with(&clone));
    match skill_md.map(|path| clone.join(path)).filter(|file| file.is_file()) {
        Some(file) => Ok(inside(disk::parent(&file).into())),
        None => Ok(find_skill(&clone, &entry.name, &[])?.and_then(inside)),
    }
}

/// The skill of this name in or below `folder`, other than its installed `copies`.
pub fn find_skill(folder: &Path, name: &str, copies: &[Place]) -> Result<Option<PathBuf>> {
    if !folder.is_dir() {
        return Ok(None);
    }
    let is_copy = |path: &Path| {
        path.canonicalize().is_ok_and(|real| copies.iter().any(|copy| copy.path == real))
    };
    let is_named = |skill: &PathBuf| {
        let file = Some(skill.join(SKILL_MD)).filter(|file| file.is_file());
        let text = file.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        Fields::read(&text).text("name") == Some(name)
    };
    let skills = Folder::search(folder, &is_copy)?.into_iter().collect::<Result<Vec<_>>>()?;
    // A repository's own sources come before what it has installed in dot-folders.
    let hidden = |skill: &PathBuf| disk::label(skill).matches("/.").count();
    Ok(skills.into_iter().map(|skill| skill.path).filter(is_named).min_by_key(hidden))
}
