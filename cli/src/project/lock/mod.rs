//! The lock file, which is shared with the `skills` CLI.

mod entry;
mod source;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
pub use entry::{Entry, Pin, UNNAMED, folder_name};
use indexmap::IndexMap;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use skillpin_core::Package;
pub use source::{Location, RegistrySkill, SecretUrl, SkillFiles, Source};

use crate::skill::tree;
use crate::system::disk::{self, At, if_present, label};
use crate::system::terminal;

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
    path: PathBuf,
    scope: Scope,
    file: File,
    crlf: bool,
    changed: bool,
    /// Sorted by name.
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(deserialize_with = "unique_skills")]
    skills: IndexMap<String, Object>,
    #[serde(flatten)]
    rest: Object,
}

impl Lock {
    /// A missing file is an empty lock. A malformed file is an error.
    pub fn read(path: PathBuf, scope: Scope) -> Result<Self> {
        let version = match scope {
            Scope::Project => 1,
            Scope::User => 3,
        };
        let bytes = if_present(fs::read(&path)).at("read", &path)?;
        let crlf = bytes.as_ref().is_some_and(|bytes| bytes.windows(2).any(|end| end == b"\r\n"));
        let empty = || Ok(File { version, skills: IndexMap::new(), rest: Object::new() });
        let wrong = format!("{} cannot be used, and is left as it is", label(&path));
        let file = bytes.map_or_else(empty, |bytes| parse(&bytes, version));
        let file = file.context(wrong.clone())?;
        let mut lock = Self { path, scope, file, crlf, changed: false, entries: Vec::new() };
        lock.index().context(wrong)?;
        Ok(lock)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Finds an entry by its name, or else by its folder name.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        let by_name = self.entries.iter().find(|entry| entry.name == name);
        by_name.or_else(|| self.entries.iter().find(|entry| entry.folder == name))
    }

    /// The entries that `names` refer to, each as `name` or `@publisher/name`. All if `names` is
    /// empty.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Entry>> {
        let is = |entry: &Entry, name: &String| {
            [&entry.name, &entry.folder].contains(&name)
                || entry.source.registry().is_some_and(|source| source.skill.skill() == *name)
        };
        if let Some(name) = names.iter().find(|name| !self.entries.iter().any(|it| is(it, name))) {
            bail!("{} has no skill `{name}`", label(&self.path));
        }
        let named = |entry: &&Entry| names.is_empty() || names.iter().any(|name| is(entry, name));
        Ok(self.entries.iter().filter(named).collect())
    }

    /// Adds or updates an entry. Unknown fields are kept.
    pub fn set(&mut self, pin: &Pin, package: &Package) -> Result<()> {
        let hash = tree::skills_cli_hash(package.files().map(|file| (file.path, file.bytes)))?;
        let (scope, base) = (self.scope, disk::parent(&self.path).to_owned());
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

    /// Changes only the hosts of an entry, and why it is there.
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
        let fields = self.file.skills.entry(pin.name.clone()).or_default();
        let before = fields.clone();
        write(fields);
        pin.write_ours(fields);
        self.changed |= *fields != before;
        let entry = Entry::read(&pin.name, fields, disk::parent(&self.path))?;
        match self.entries.binary_search_by(|other| by_name(&other.name, &pin.name)) {
            Ok(index) => self.entries[index] = entry,
            Err(index) => {
                self.entries.insert(index, entry);
                self.file.skills.move_index(self.file.skills.len() - 1, index);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.changed |= self.file.skills.shift_remove(name).is_some();
        self.entries.retain(|entry| entry.name != name);
    }

    pub fn has_changed(&self) -> bool {
        self.changed
    }

    /// Writes the lock in the `skills` CLI's format, if it has changed.
    pub fn save(&self) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        let text = serde_json::to_string_pretty(&self.file)? + "\n";
        let text = if self.crlf { text.replace('\n', "\r\n") } else { text };
        disk::write(&self.path, text.as_bytes())
    }

    fn index(&mut self) -> Result<()> {
        self.file.skills.sort_by(|a, _, b, _| by_name(a, b));
        let read = |(name, fields): (&String, _)| {
            Entry::read(name, fields, disk::parent(&self.path))
                .with_context(|| format!("the entry `{name}` is wrong"))
        };
        self.entries = self.file.skills.iter().map(read).collect::<Result<_>>()?;
        Ok(())
    }
}

/// JavaScript's order of strings.
fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

fn parse(bytes: &[u8], version: u32) -> Result<File> {
    let is_marker = |line: &[u8]| [b"<<<<<<<", b">>>>>>>"].iter().any(|it| line.starts_with(*it));
    if let Some(line) = bytes.split(|&byte| byte == b'\n').position(is_marker) {
        bail!("line {} is a merge marker; resolve the conflict", line + 1);
    }
    let file: File = disk::parse_json(bytes)?;
    ensure!(file.version == version, "its version is {}, and not {version}", file.version);
    Ok(file)
}

/// Rejects a duplicate skill name, which a git merge that kept both sides can produce.
fn unique_skills<'de, D: Deserializer<'de>>(from: D) -> Result<IndexMap<String, Object>, D::Error> {
    struct Skills;

    impl<'de> Visitor<'de> for Skills {
        type Value = IndexMap<String, Object>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object of skills")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Self::Value, A::Error> {
            let mut skills = IndexMap::new();
            while let Some((name, entry)) = from.next_entry::<String, _>()? {
                if skills.insert(name.clone(), entry).is_some() {
                    return Err(A::Error::custom(format!("`{name}` is given twice")));
                }
            }
            Ok(skills)
        }
    }
    from.deserialize_map(Skills)
}
