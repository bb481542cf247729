//! The canonical ZIP of a skill.

use std::fmt;
use std::ops::Range;

use super::format::{CENTRAL_HEADER, END_RECORD, Headers, LOCAL_HEADER, Summary, is_program};
use crate::{Digest, SkillPath};

/// A skill's canonical ZIP. Files are slices of it, so their contents are stored only once.
#[derive(Clone)]
pub struct Package {
    bytes: Vec<u8>,
    slots: Vec<Slot>,
    digest: Digest,
}

/// One file of a [`Package`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedFile<'a> {
    /// Relative to the skill.
    pub path: &'a str,
    /// Its content.
    pub bytes: &'a [u8],
    /// Where the content starts in the package.
    pub offset: usize,
}

#[derive(Clone)]
struct Slot {
    path: SkillPath,
    content: Range<usize>,
}

impl Package {
    /// The SHA-256 of [`Self::bytes`].
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The ZIP file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The ZIP file, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Every file, sorted by the path's UTF-8 bytes.
    pub fn files(&self) -> impl ExactSizeIterator<Item = PackedFile<'_>> {
        self.slots.iter().map(|slot| PackedFile {
            path: slot.path.as_str(),
            bytes: &self.bytes[slot.content.clone()],
            offset: slot.content.start,
        })
    }

    pub(crate) fn sizes(&self) -> impl Iterator<Item = (&SkillPath, u64)> {
        self.slots.iter().map(|slot| (&slot.path, slot.content.len() as u64))
    }

    /// The content of the file at exactly this path.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        let index = self.slots.binary_search_by(|slot| slot.path.as_str().cmp(path)).ok()?;
        Some(&self.bytes[self.slots[index].content.clone()])
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Package").field(&self.digest).finish()
    }
}

impl PackedFile<'_> {
    /// Whether the package marks the file as a program. This depends only on its content.
    pub fn is_executable(&self) -> bool {
        is_program(self.bytes)
    }
}

/// A package buffer with space reserved for each file. Files can be filled in any order.
pub(crate) struct Draft {
    bytes: Vec<u8>,
    slots: Vec<Slot>,
}

impl Draft {
    /// `files` must be sorted, distinct and within the limits, so that every size fits its header
    /// field.
    pub fn new<'a>(files: impl Iterator<Item = (&'a SkillPath, u64)>) -> Self {
        let (mut end, mut directory) = (0, 0);
        let slots = files
            .map(|(path, size)| {
                let start = end + LOCAL_HEADER + path.as_str().len();
                end = start + size as usize;
                directory += CENTRAL_HEADER + path.as_str().len();
                Slot { path: path.clone(), content: start..end }
            })
            .collect();
        Self { bytes: vec![0; end + directory + END_RECORD], slots }
    }

    /// The space for the content of the file at `index`.
    pub fn content(&mut self, index: usize) -> &mut [u8] {
        &mut self.bytes[self.slots[index].content.clone()]
    }

    /// The space for each file's content, in order.
    pub fn contents(&mut self) -> impl Iterator<Item = &mut [u8]> {
        let (mut rest, mut at) = (self.bytes.as_mut_slice(), 0);
        self.slots.iter().filter_map(move |Slot { content, .. }| {
            let with_header = rest.split_off_mut(..content.end - at)?;
            with_header.get_mut(content.start - std::mem::replace(&mut at, content.end)..)
        })
    }

    /// Writes the ZIP headers and hashes the finished package.
    pub fn seal(self) -> Package {
        let Self { mut bytes, slots } = self;
        let mut headers = Headers::default();
        for Slot { path, content } in &slots {
            let mut summary = Summary::default();
            summary.update(&bytes[content.clone()]);
            let header = headers.before(path.as_str(), summary);
            bytes[content.start - header.len()..content.start].copy_from_slice(&header);
        }
        let end = slots.last().map_or(0, |slot| slot.content.end);
        bytes[end..].copy_from_slice(&headers.after());
        Package { digest: Digest::of(&bytes), bytes, slots }
    }
}
