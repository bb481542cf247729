//! One entry of an archive or of a list of files.

use crate::base::limits::{ARCHIVE_ENTRIES, ARCHIVE_NAME_BYTES};
use crate::package::refusal::{Limit, Refusal};
use crate::package::tree::Kind;

/// A file, folder or symlink in a listing. Its path uses `/`, and is not validated here.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) path: Vec<u8>,
    pub(super) kind: Kind,
    pub(super) size: u64,
    pub(super) executable: bool,
    /// A link's target, or the content of an ignore file.
    pub(super) data: Vec<u8>,
    /// For a hard link: the index of the entry that has its content.
    pub(super) same_as: Option<usize>,
}

impl Entry {
    fn new(path: impl Into<Vec<u8>>, kind: Kind) -> Self {
        Self {
            path: path.into(),
            kind,
            size: 0,
            executable: false,
            data: Vec::new(),
            same_as: None,
        }
    }

    /// A regular file.
    pub fn file(path: impl Into<Vec<u8>>, size: u64) -> Self {
        Self { size, ..Self::new(path, Kind::File) }
    }

    /// Sets the owner's executable bit. This never affects the package; a check uses it to warn
    /// when the bit will be lost.
    pub fn executable(self, executable: bool) -> Self {
        Self { executable, ..self }
    }

    /// A folder. Parent folders of other entries need not be listed.
    pub fn folder(path: impl Into<Vec<u8>>) -> Self {
        Self::new(path, Kind::Folder)
    }

    /// A symlink, with its unresolved target.
    pub fn link(path: impl Into<Vec<u8>>, target: impl Into<Vec<u8>>) -> Self {
        Self { data: target.into(), ..Self::new(path, Kind::Link) }
    }

    /// A device, pipe or socket.
    pub fn special(path: impl Into<Vec<u8>>) -> Self {
        Self::new(path, Kind::Special)
    }
}

/// Collects an archive's entries, enforcing the limits as they are added.
#[derive(Default)]
pub(super) struct ArchiveEntries {
    pub entries: Vec<Entry>,
    name_bytes: usize,
}

impl ArchiveEntries {
    pub fn push(&mut self, mut entry: Entry) -> Result<(), Refusal> {
        self.name_bytes += entry.path.len() + entry.data.len();
        if self.entries.len() == ARCHIVE_ENTRIES {
            return Err(Refusal::Limit { path: None, limit: Limit::ArchiveEntries });
        }
        if self.name_bytes > ARCHIVE_NAME_BYTES {
            return Err(Refusal::Limit { path: None, limit: Limit::ArchiveNames });
        }
        let bytes = entry.path.iter_mut().chain(&mut entry.data);
        bytes.filter(|byte| **byte == b'\\').for_each(|byte| *byte = b'/');
        if entry.path.ends_with(b"/") && entry.kind != Kind::Link {
            entry.kind = Kind::Folder;
        }
        self.entries.push(entry);
        Ok(())
    }
}
