//! Compares discovered skills with the locks, for `--locked`.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::PathBuf;

use anyhow::Result;

use super::Found;
use crate::project::lock::{Entry, Lock};
use crate::project::{DiskCopy, Project, Scope, SourceCheck, SourceStatus, inspect};
use crate::system::exit::fault;
use crate::system::terminal::visible;

/// The locks that have been read, by base folder.
#[derive(Default)]
pub struct Locks(HashMap<PathBuf, Lock>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Admission {
    Matches,
    Differs,
    Blocked,
    Unpinned,
}

impl Admission {
    /// The error for a skill that is not admitted. `None` if it matches the lock.
    pub fn refusal(self, skill: &Found) -> Option<anyhow::Error> {
        let why = match self {
            Self::Matches => return None,
            Self::Differs => "its digest does not match the lock; see `skillpin verify`",
            Self::Blocked => "its publisher has blocked it; see `skillpin status`",
            Self::Unpinned => "it is not in the lock",
        };
        Some(fault!("{} is refused: {why}", visible(&format!("{} in {}", skill.id, skill.path))))
    }
}

impl Locks {
    fn entry(&mut self, skill: &Found) -> Result<Option<&Entry>> {
        let lock = match self.0.entry(skill.base.clone()) {
            Occupied(known) => known.into_mut(),
            Vacant(new) => new.insert(match skill.scope {
                Scope::Project => Project::around(&skill.base)?.lock()?,
                Scope::User => Project::user()?.lock()?,
            }),
        };
        // Try the folder name first, since an edit may have changed the skill's `name`.
        let folder = skill.on_disk.file_name().unwrap_or_default().to_string_lossy();
        Ok(lock.get(&folder).or(lock.get(&skill.name)))
    }

    pub fn admission(&mut self, skill: &Found) -> Result<Admission> {
        let Some(entry) = self.entry(skill)? else { return Ok(Admission::Unpinned) };
        if SourceCheck::cached(&SourceCheck::key(entry))
            .is_some_and(|check| check.status == SourceStatus::Blocked)
        {
            return Ok(Admission::Blocked);
        }
        // This is a second read. Trust it only if discovery read the same files, or the pinned
        // ones.
        let on_disk = DiskCopy::read(&skill.on_disk)?;
        let is_pinned = entry.pin.as_ref().is_some_and(|pin| skill.digest == Some(pin.digest));
        let matches =
            (is_pinned || skill.digest == on_disk.digest()) && inspect::is_intact(entry, &on_disk)?;
        Ok(if matches { Admission::Matches } else { Admission::Differs })
    }

    /// Whether `skills` are identical copies of one lock entry. Each host gets a copy, so a host
    /// that also reads another host's folder finds the skill twice. That is not a conflict.
    pub fn are_copies_of_one_entry(&mut self, skills: &[&Found]) -> bool {
        let same =
            |pair: &[&Found]| (&pair[0].base, pair[0].digest) == (&pair[1].base, pair[1].digest);
        skills.windows(2).all(same) && self.entry(skills[0]).is_ok_and(|entry| entry.is_some())
    }
}
