//! ZIP archives.

use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipSliceArchive};

use super::entry::ArchiveEntries;
use super::{Entry, Found};
use crate::Skill;
use crate::base::limits::LINK_TARGET_BYTES;
use crate::package::format::is_canonical;
use crate::package::refusal::{Refusal, Unreadable};
use crate::package::tree::Kind;

const STORE: u16 = 0;
const DEFLATE: u16 = 8;

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..])
}

pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    /// One for each entry of the listing.
    stored: Vec<Stored>,
}

struct Stored {
    at: ZipArchiveEntryWayfinder,
    method: u16,
    crc: u32,
    encrypted: bool,
}

impl<'a> Archive<'a> {
    pub fn list(bytes: &'a [u8]) -> Result<(Self, Vec<Entry>), Refusal> {
        let zip = ZipArchive::from_slice(bytes).map_err(|_| Refusal::damaged())?;
        let mut listed = ArchiveEntries::default();
        let mut archive = Self { zip: zip.clone(), stored: Vec::new() };
        for record in zip.entries() {
            let record = record.map_err(|_| Refusal::damaged())?;
            archive.stored.push(Stored {
                at: record.wayfinder(),
                method: record.compression_method().as_u16(),
                crc: record.crc32(),
                encrypted: record.flags().is_encrypted(),
            });
            let mut entry = entry(&record);
            // A link's content is its target. If that cannot be read, the link dangles.
            if entry.kind == Kind::Link
                && record.uncompressed_size_hint() <= LINK_TARGET_BYTES as u64
            {
                let mut target = vec![0; record.uncompressed_size_hint() as usize];
                if archive.unpack(listed.entries.len(), &mut target).is_ok() {
                    entry.data = target;
                }
            }
            listed.push(entry)?;
        }
        // Without ZIP64, the count has 16 bits and wraps.
        if archive.stored.len() as u16 != zip.entries_hint() as u16 {
            return Err(Refusal::damaged());
        }
        Ok((archive, listed.entries))
    }

    /// Whether this archive is a canonical package.
    pub fn is_package(&self, bytes: &[u8], entries: &[Entry]) -> bool {
        let files = entries.iter().zip(&self.stored);
        is_canonical(bytes, files.map(|(entry, stored)| (&*entry.path, entry.size, stored.crc)))
    }

    pub fn read(&self, found: Found) -> Skill {
        let mut draft = found.draft();
        for (slot, file) in found.files_to_read().iter().enumerate() {
            if let Err(cause) = self.unpack(file.source.entry, draft.content(slot)) {
                let path = Some(file.path.to_string());
                return found.fail(Refusal::Unreadable { path, cause });
            }
        }
        found.finish(draft)
    }

    pub fn unpack(&self, index: usize, into: &mut [u8]) -> Result<(), Unreadable> {
        let stored = &self.stored[index];
        if stored.encrypted {
            return Err(Unreadable::Encrypted);
        }
        let entry = self.zip.get_entry(stored.at).map_err(|_| Unreadable::Damaged)?;
        let result = match stored.method {
            STORE => read_whole(entry.verifying_reader(entry.data()), into),
            DEFLATE => read_whole(entry.verifying_reader(DeflateDecoder::new(entry.data())), into),
            method => return Err(Unreadable::Method(method)),
        };
        result.map_err(|_| Unreadable::Damaged)
    }
}

/// Reads exactly the declared size, so an entry that lies about it is never inflated further.
fn read_whole(mut reader: impl Read, into: &mut [u8]) -> io::Result<()> {
    reader.read_exact(into)?;
    match reader.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// Windows archivers write a name in the local code page, and again in UTF-8 in an extra field.
/// That field starts with its version and the checksum of the original name.
fn name<'r>(record: &'r ZipFileHeaderRecord<'_>) -> &'r [u8] {
    let raw = record.file_path().as_bytes();
    record
        .extra_fields()
        .filter(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)
        .find_map(|(_, field)| {
            field.strip_prefix(&[1])?.strip_prefix(&crc32fast::hash(raw).to_le_bytes())
        })
        .filter(|name| !name.is_empty())
        .unwrap_or(raw)
}

fn entry(record: &ZipFileHeaderRecord<'_>) -> Entry {
    let (name, mode) = (name(record), record.mode().value());
    match mode & 0o170_000 {
        0 | 0o100_000 => {
            Entry::file(name, record.uncompressed_size_hint()).executable(mode & 0o100 != 0)
        }
        0o040_000 => Entry::folder(name),
        0o120_000 => Entry::link(name, ""),
        _ => Entry::special(name),
    }
}
