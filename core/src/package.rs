//! The canonical ZIP of a skill: package format 1.
//!
//! It is written by hand because its bytes are a contract that no library's version may change.

use std::fmt;
use std::ops::Range;

use crate::{Digest, SkillPath};

const LOCAL_HEADER: usize = 30;
const CENTRAL_HEADER: usize = 46;
const END_RECORD: usize = 22;
const VERSION_NEEDED: u16 = 20;
const MADE_BY: u16 = 0x0314;
const UTF8_FLAG: u16 = 1 << 11;
/// 1980-01-01, as MS-DOS writes a date.
const EPOCH: u16 = 0x0021;
/// How scripts, ELF programs, and 64-bit and universal Mach-O programs start.
const PROGRAM_MARKS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// A skill's canonical ZIP. Its files are slices of it, so a skill is in memory once.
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
    /// Whether the package marks the file as a program. That follows from its content alone.
    pub fn is_executable(&self) -> bool {
        is_program(self.bytes)
    }
}

fn is_program(content: &[u8]) -> bool {
    PROGRAM_MARKS.iter().any(|mark| content.starts_with(mark))
}

/// A package that is laid out, and whose files can be filled in any order.
pub(crate) struct Draft {
    bytes: Vec<u8>,
    slots: Vec<Slot>,
}

impl Draft {
    /// `files` are sorted, distinct and within the limits, so every size fits its header field.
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

    /// Writes the headers around the contents, and hashes the whole.
    pub fn seal(self) -> Package {
        let Self { mut bytes, slots } = self;
        let directory_start = slots.last().map_or(0, |slot| slot.content.end);
        let mut directory = directory_start;
        for slot in &slots {
            let name = slot.path.as_str().as_bytes();
            let content = &bytes[slot.content.clone()];
            let shared = shared_fields(name, content);
            let mode: u32 = if is_program(content) { 0o100_755 } else { 0o100_644 };
            let header = slot.content.start - name.len() - LOCAL_HEADER;
            write(&mut bytes, header, &[b"PK\x03\x04", &shared, name]);
            let central: [&[u8]; 7] = [
                b"PK\x01\x02",
                &MADE_BY.to_le_bytes(),
                &shared,
                &[0; 6], // No comment, first disk, no internal attributes.
                &(mode << 16).to_le_bytes(),
                &(header as u32).to_le_bytes(),
                name,
            ];
            directory = write(&mut bytes, directory, &central);
        }
        let count = (slots.len() as u16).to_le_bytes();
        let size = ((directory - directory_start) as u32).to_le_bytes();
        let start = (directory_start as u32).to_le_bytes();
        write(&mut bytes, directory, &[b"PK\x05\x06", &[0; 4], &count, &count, &size, &start]);
        Package { digest: Digest::of(&bytes), bytes, slots }
    }
}

/// The fields that a local header and its central one both hold.
fn shared_fields(name: &[u8], content: &[u8]) -> [u8; 26] {
    let flags = if name.is_ascii() { 0 } else { UTF8_FLAG };
    let size = (content.len() as u32).to_le_bytes();
    let parts: [&[u8]; 8] = [
        &VERSION_NEEDED.to_le_bytes(),
        &flags.to_le_bytes(),
        &[0; 4], // Stored, at midnight.
        &EPOCH.to_le_bytes(),
        &crc32fast::hash(content).to_le_bytes(),
        &size,
        &size,
        &(name.len() as u16).to_le_bytes(),
    ];
    let mut fields = [0; 26];
    write(&mut fields, 0, &parts);
    fields
}

/// Writes `parts` one after another, and returns where they end.
fn write(into: &mut [u8], mut at: usize, parts: &[&[u8]]) -> usize {
    for part in parts {
        into[at..at + part.len()].copy_from_slice(part);
        at += part.len();
    }
    at
}
