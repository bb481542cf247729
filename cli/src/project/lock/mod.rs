//! The lock file, which is shared with the `skills` CLI.
//!
//! `gh` also rewrites the user's lock, and drops the fields that it does not know. So the user's
//! pins are kept in a second file beside it, and the shared one only has copies of them.

mod entry;
mod file;
mod source;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use entry::SKILLPIN_KEY;
pub use entry::{Entry, Pin, UNNAMED, folder_name};
use file::{LockFile, by_name};
use serde::Serialize;
use serde_json::{Map, Value};
use skillpin_api::SetRef;
use skillpin_core::Package;
pub use source::{Location, RegistrySkill, SecretUrl, SkillFiles, Source};

use crate::skill::tree;
use crate::system::disk::{self, label};
use crate::system::terminal;

/// The file beside the user's lock that has the user's pins.
pub const USER_PINS: &str = ".skillpin-lock.json";

type Object = Map<String, Value>;

/// Whether skills are installed for a project or for the user.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Project,
    User,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal::word(self))
    }
}

pub struct Lock {
    scope: Scope,
    shared: LockFile,
    /// For the user's lock. Its entries take the place of their namesakes in `shared`.
    pins: Option<LockFile>,
    /// Sorted by name.
    entries: Vec<Entry>,
}

impl Lock {
    /// A missing file is an empty lock. A malformed file is an error.
    pub fn read(path: PathBuf, scope: Scope) -> Result<Self> {
        let version = match scope {
            Scope::Project => 1,
            Scope::User => 3,
        };
        let pins =
            (scope == Scope::User).then(|| LockFile::read(path.with_file_name(USER_PINS), version));
        let (shared, mut pins) = (LockFile::read(path, version)?, pins.transpose()?);
        let mut entries = shared.entries()?;
        if let Some(pins) = &mut pins {
            for (name, fields) in shared.skills().filter(|(_, it)| it.contains_key(SKILLPIN_KEY)) {
                if pins.get(name).is_none() {
                    pins.set(name, fields.clone());
                }
            }
            entries.retain(|entry| pins.get(&entry.name).is_none());
            entries.extend(pins.entries()?);
        }
        entries.sort_by(|a, b| by_name(&a.name, &b.name));
        Ok(Self { scope, shared, pins, entries })
    }

    pub fn path(&self) -> &Path {
        &self.shared.path
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Finds an entry by its name, or else by its folder name.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        let by_name = self.entries.iter().find(|entry| entry.name == name);
        by_name.or_else(|| self.entries.iter().find(|entry| entry.folder == name))
    }

    /// The entries that `names` refer to, each a skill's or that of a set that brought some. All if
    /// `names` is empty.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Entry>> {
        let is = |entry: &Entry, name: &String| {
            entry.is_called(name)
                || SetRef::parse(name).is_some_and(|set| entry.sets().any(|it| *it == set))
        };
        if let Some(name) = names.iter().find(|name| !self.entries.iter().any(|it| is(it, name))) {
            bail!("{} has no skill `{}`", label(self.path()), SecretUrl::new(name));
        }
        let named = |entry: &&Entry| names.is_empty() || names.iter().any(|name| is(entry, name));
        Ok(self.entries.iter().filter(named).collect())
    }

    /// Adds or updates an entry. Unknown fields are kept.
    pub fn set(&mut self, pin: &Pin, package: &Package) -> Result<()> {
        let hash = tree::skills_cli_hash(package.files().map(|file| (file.path, file.bytes)))?;
        let (scope, base) = (self.scope, disk::parent(self.path()).to_owned());
        // Another tool's way of writing the same location is kept, unless it has credentials.
        let old = self.get(&pin.name).and_then(|entry| Some(&entry.source.files()?.location));
        let is_written = old.is_some_and(|old| {
            let has_secret = matches!(old, Location::Git { url, .. } if url.has_secret());
            !has_secret && pin.source.files().is_some_and(|new| new.location == *old)
        });
        self.edit(pin, |entry| {
            if !is_written {
                pin.write_source(entry, scope, &base);
            }
            pin.write_files(entry, scope, hash);
        })
    }

    /// Changes only the hosts of an entry, why it is there, and its checkpoint.
    pub fn set_use(&mut self, pin: &Pin) -> Result<()> {
        self.edit(pin, |_| {})
    }

    /// Treats another tool's entry as pinned for the rest of this run, without changing the file.
    pub fn assume(&mut self, pin: Pin) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.name == pin.name) {
            entry.pin = Some(pin);
        }
    }

    fn edit(&mut self, pin: &Pin, write: impl FnOnce(&mut Object)) -> Result<()> {
        let name = &pin.name;
        let old = self.pins.as_ref().and_then(|pins| pins.get(name)).or(self.shared.get(name));
        let mut fields = old.cloned().unwrap_or_default();
        write(&mut fields);
        pin.write_ours(&mut fields);
        let entry = Entry::read(name, &fields, disk::parent(self.path()))?;
        match self.entries.binary_search_by(|other| by_name(&other.name, name)) {
            Ok(index) => self.entries[index] = entry,
            Err(index) => self.entries.insert(index, entry),
        }
        self.files_mut().for_each(|file| file.set(name, fields.clone()));
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.files_mut().for_each(|file| file.remove(name));
        self.entries.retain(|entry| entry.name != name);
    }

    /// Drops the skills that have been removed from the others' reasons to be there. Returns each
    /// skill that nothing needs any more, with those that it was added for.
    pub fn release_needs(
        &mut self,
        gone: impl Fn(&String) -> bool,
    ) -> Result<Vec<(String, Vec<String>)>> {
        let pins: Vec<_> = self.entries.iter().filter_map(|entry| entry.pin.clone()).collect();
        let mut released = Vec::new();
        for mut pin in pins.into_iter().filter(|pin| pin.needed_by.iter().any(&gone)) {
            let needing = pin.needed_by.extract_if(.., &gone).collect();
            self.set_use(&pin)?;
            released.extend(
                (pin.needed_by.is_empty() && pin.sets.is_empty()).then_some((pin.name, needing)),
            );
        }
        Ok(released)
    }

    /// The user's pins whose copies another tool has taken out of the shared lock.
    pub(super) fn dropped_by_others(&self) -> impl Iterator<Item = &Entry> {
        let is_shared = self.pins.is_some() && self.shared.path.exists();
        self.entries.iter().filter(move |entry| is_shared && self.shared.get(&entry.name).is_none())
    }

    /// Makes [`Self::save`] write the file even if it has no skills.
    pub fn create(&mut self) {
        self.shared.changed |= !self.shared.path.exists();
    }

    pub fn has_changed(&self) -> bool {
        self.shared.changed
    }

    /// Writes what has changed. The user's pins come first, since they are what counts.
    pub fn save(&self) -> Result<()> {
        self.pins.iter().chain([&self.shared]).try_for_each(LockFile::save)
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut LockFile> {
        self.pins.iter_mut().chain([&mut self.shared])
    }
}
