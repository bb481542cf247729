//! Tar archives, with or without gzip. They are read twice: for the listing, then for the files.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::bufread::GzDecoder;
use tar::EntryType;

use super::entry::{ArchiveListing, Kind};
use super::{Entry, Found};
use crate::Skill;
use crate::limits::{ARCHIVE_BYTES, ARCHIVE_HEADER_BYTES};
use crate::refusal::{Limit, Refusal};

const GZIP: &[u8] = b"\x1f\x8b";

pub(super) fn is_tar(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP) || matches!(bytes.get(257..264), Some(b"ustar\x000" | b"ustar  "))
}

pub(super) fn list(bytes: &[u8]) -> Result<Vec<Entry>, Refusal> {
    let mut listing = ArchiveListing::default();
    walk(bytes, &mut |name, kind, _| listing.push(name, kind))?;
    Ok(listing.entries)
}

/// Fills the packages of all the skills in one pass.
pub(super) fn read(bytes: &[u8], found: Vec<Found>) -> impl Iterator<Item = Skill> + use<> {
    let mut drafts: Vec<_> = found.iter().map(Found::draft).collect();
    let last = found.iter().flat_map(Found::wanted).max();
    let mut places = vec![None; last.map_or(0, |last| last + 1)];
    for (skill, found) in found.iter().enumerate() {
        for (slot, entry) in found.wanted().enumerate() {
            places[entry] = Some((skill, slot));
        }
    }
    let mut places = places.into_iter();
    let outcome = walk(bytes, &mut |_, _, content| match places.next().flatten() {
        Some((skill, slot)) => {
            content.read_exact(drafts[skill].content(slot)).map_err(|_| Refusal::damaged())
        }
        None => Ok(()),
    });
    found.into_iter().zip(drafts).map(move |(found, draft)| match &outcome {
        Ok(()) => found.finish(draft),
        Err(refusal) => found.fail(refusal.clone()),
    })
}

type Visit<'a> = dyn FnMut(&[u8], Kind, &mut dyn Read) -> Result<(), Refusal> + 'a;

fn walk(bytes: &[u8], visit: &mut Visit<'_>) -> Result<(), Refusal> {
    // The library holds a long name or a PAX header in memory whatever its size, so the stream is
    // only ever opened as far as the present entry's content and one header more.
    let open_to = Cell::new(ARCHIVE_HEADER_BYTES);
    let inner: Box<dyn Read> = if bytes.starts_with(GZIP) {
        Box::new(Gzip(GzDecoder::new(bytes)))
    } else {
        Box::new(bytes)
    };
    let mut archive = tar::Archive::new(Metered { inner, position: 0, open_to: &open_to });
    for entry in archive.entries().map_err(|_| Refusal::damaged())? {
        let mut entry = entry.map_err(|_| Refusal::damaged())?;
        let (name, size) = (entry.path_bytes().into_owned(), entry.size());
        let end = entry.raw_file_position().saturating_add(size);
        if end > ARCHIVE_BYTES {
            let path = Some(String::from_utf8_lossy(&name).into_owned());
            return Err(Refusal::Limit { path, limit: Limit::ArchiveBytes });
        }
        open_to.set(end + ARCHIVE_HEADER_BYTES);
        let kind = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => Kind::File {
                size,
                executable: entry.header().mode().is_ok_and(|mode| mode & 0o100 != 0),
            },
            EntryType::Directory => Kind::Folder,
            EntryType::Symlink | EntryType::Link => Kind::Link,
            _ => Kind::Special,
        };
        visit(&name, kind, &mut entry)?;
    }
    // Gzip's checksum comes after the padding that ends the tar.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(|_| Refusal::damaged())
}

struct Metered<'a> {
    inner: Box<dyn Read + 'a>,
    position: u64,
    open_to: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.position > self.open_to.get() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let count = self.inner.read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// Every gzip member, and not the zeros that macOS's `tar` writes after the last one.
struct Gzip<'a>(GzDecoder<&'a [u8]>);

impl Read for Gzip<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(into)?;
            let rest = *self.0.get_ref();
            if count > 0 || into.is_empty() || !rest.starts_with(GZIP) {
                return Ok(count);
            }
            self.0.reset(rest);
        }
    }
}
