//! One lock file, which is written back with other tools' fields in their order.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Entry, Object};
use crate::system::disk::{self, At, if_present, label};

pub struct LockFile {
    pub path: PathBuf,
    pub changed: bool,
    file: File,
    crlf: bool,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(deserialize_with = "unique_skills")]
    skills: IndexMap<String, Object>,
    #[serde(flatten)]
    rest: Object,
}

impl LockFile {
    pub fn read(path: PathBuf, version: u32) -> Result<Self> {
        let bytes = if_present(fs::read(&path)).at("read", &path)?;
        let crlf = bytes.as_ref().is_some_and(|bytes| bytes.windows(2).any(|end| end == b"\r\n"));
        let empty = || Ok(File { version, skills: IndexMap::new(), rest: Object::new() });
        let file = bytes.map_or_else(empty, |bytes| parse(&bytes, version));
        let mut file = file.with_context(|| unusable(&path))?;
        file.skills.sort_by(|a, _, b, _| by_name(a, b));
        Ok(Self { path, changed: false, file, crlf })
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        let read = |(name, fields): (&String, _)| {
            Entry::read(name, fields, disk::parent(&self.path))
                .with_context(|| format!("the entry `{name}` is wrong"))
        };
        self.skills().map(read).collect::<Result<_>>().with_context(|| unusable(&self.path))
    }

    pub fn skills(&self) -> impl Iterator<Item = (&String, &Object)> {
        self.file.skills.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Object> {
        self.file.skills.get(name)
    }

    pub fn set(&mut self, name: &str, fields: Object) {
        self.changed |= self.get(name) != Some(&fields);
        self.file.skills.insert_sorted_by(name.into(), fields, |a, _, b, _| by_name(a, b));
    }

    pub fn remove(&mut self, name: &str) {
        self.changed |= self.file.skills.shift_remove(name).is_some();
    }

    /// Writes the file in the `skills` CLI's format, if it has changed.
    pub fn save(&self) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        let text = serde_json::to_string_pretty(&self.file)? + "\n";
        let text = if self.crlf { text.replace('\n', "\r\n") } else { text };
        disk::write(&self.path, text.as_bytes())
    }
}

fn unusable(path: &Path) -> String {
    format!("{} cannot be used, and is left as it is", label(path))
}

/// JavaScript's order of strings.
pub fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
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
