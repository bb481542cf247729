//! The listing of an input.

use crate::limits::{ARCHIVE_ENTRIES, ARCHIVE_NAME_BYTES};
use crate::refusal::{Limit, Refusal};

/// One thing in a folder or an archive. Its path uses `/`, and need not be valid in any way.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) path: Vec<u8>,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File { size: u64, executable: bool },
    Folder,
    Link,
    Special,
}

impl Entry {
    /// A regular file.
    pub fn file(path: impl Into<Vec<u8>>, size: u64) -> Self {
        Self { path: path.into(), kind: Kind::File { size, executable: false } }
    }

    /// Says whether a file's mode lets its owner run it. That never changes the package; a check
    /// uses it to tell when the package will not have that mode.
    pub fn executable(mut self, is_executable: bool) -> Self {
        if let Kind::File { executable, .. } = &mut self.kind {
            *executable = is_executable;
        }
        self
    }

    /// A folder. Only litter needs to be listed so, since a package holds no folders.
    pub fn folder(path: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), kind: Kind::Folder }
    }

    /// A symbolic or hard link.
    pub fn link(path: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), kind: Kind::Link }
    }

    /// A device, pipe or socket.
    pub fn special(path: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), kind: Kind::Special }
    }
}

/// What the paths of a listing are relative to. The default is a place without a name.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub(super) label: String,
    pub(super) folder: Option<String>,
    pub(super) archive: bool,
}

impl Origin {
    /// A real folder. Reports call it `label`; `name` is what a skill at its root must be named.
    pub fn folder(label: impl Into<String>, name: impl Into<String>) -> Self {
        Self { label: label.into(), folder: Some(name.into()), archive: false }
    }

    /// The path that a report gives for a skill in the folder `within`.
    pub(super) fn path_of(&self, within: &str) -> String {
        match (self.label.as_str(), within) {
            ("", "") => ".".into(),
            (path, "") | ("" | ".", path) => path.into(),
            (label, _) => format!("{}/{within}", label.trim_end_matches('/')),
        }
    }
}

/// An archive's entries, bounded while they are listed.
#[derive(Default)]
pub(super) struct ArchiveListing {
    pub entries: Vec<Entry>,
    name_bytes: usize,
}

impl ArchiveListing {
    pub fn push(&mut self, name: &[u8], kind: Kind) -> Result<(), Refusal> {
        self.name_bytes += name.len();
        if self.entries.len() == ARCHIVE_ENTRIES {
            return Err(Refusal::Limit { path: None, limit: Limit::ArchiveEntries });
        }
        if self.name_bytes > ARCHIVE_NAME_BYTES {
            return Err(Refusal::Limit { path: None, limit: Limit::ArchiveNames });
        }
        let path: Vec<u8> = name.iter().map(|&b| if b == b'\\' { b'/' } else { b }).collect();
        let kind = if path.ends_with(b"/") && kind != Kind::Link { Kind::Folder } else { kind };
        self.entries.push(Entry { path, kind });
        Ok(())
    }
}
