//! Reads tar archives, with or without gzip. It takes up to three passes: for the listing, for any
//! ignore files, and for the skills' files.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::bufread::GzDecoder;
use tar::EntryType;

use super::entry::ArchiveEntries;
use super::listing::tidy;
use super::{Entry, Found};
use crate::Skill;
use crate::base::limits::{ARCHIVE_BYTES, ARCHIVE_HEADER_BYTES};
use crate::base::sort::sort_by;
use crate::package::canonical::Draft;
use crate::package::refusal::{Limit, Refusal};
use crate::package::tree::Kind;

const GZIP: &[u8] = b"\x1f\x8b";

pub(super) fn is_tar(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP) || matches!(bytes.get(257..264), Some(b"ustar\x000" | b"ustar  "))
}

pub(super) fn list(bytes: &[u8]) -> Result<Vec<Entry>, Refusal> {
    let (mut listed, mut hard_links) = (ArchiveEntries::default(), Vec::new());
    walk(bytes, &mut |entry, is_hard_link, _| {
        hard_links.extend(is_hard_link.then_some(listed.entries.len()));
        listed.push(entry)
    })?;
    let mut entries = listed.entries;
    if !hard_links.is_empty() {
        // A hard link extracts as an ordinary file, so treat it as a copy of its target.
        let named = entries.iter().enumerate().map(|(index, entry)| (tidy(&entry.path), index));
        let mut by_path = BTreeMap::new();
        named.for_each(|(path, index)| _ = by_path.entry(path).or_insert(index));
        for link in hard_links {
            let target = tidy(&std::mem::take(&mut entries[link].data));
            let is_file = |&&it: &&usize| it < link && entries[it].kind == Kind::File;
            if let Some(&first) = by_path.get(&target).filter(is_file) {
                let (path, first) =
                    (entries[link].path.clone(), entries[first].same_as.unwrap_or(first));
                entries[link] = Entry { path, same_as: Some(first), ..entries[first].clone() };
            }
        }
    }
    Ok(entries)
}

/// Reads each wanted entry, given by index, into its buffer in one pass.
pub(super) fn fill(bytes: &[u8], mut wanted: Vec<(usize, &mut [u8])>) -> Result<(), Refusal> {
    if wanted.is_empty() {
        return Ok(());
    }
    sort_by(&mut wanted, |a, b| a.0.cmp(&b.0));
    let (mut wanted, mut index) = (wanted.into_iter().peekable(), 0);
    walk(bytes, &mut |_, _, content| {
        if let Some((_, first)) = wanted.next_if(|(entry, _)| *entry == index) {
            content.read_exact(first).map_err(|_| Refusal::damaged())?;
            while let Some((_, copy)) = wanted.next_if(|(entry, _)| *entry == index) {
                copy.copy_from_slice(first);
            }
        }
        index += 1;
        Ok(())
    })
}

/// Fills the packages of all the skills in one pass.
pub(super) fn read(bytes: &[u8], found: Vec<Found>) -> impl Iterator<Item = Skill> + use<> {
    let mut drafts: Vec<_> = found.iter().map(Found::draft).collect();
    let entries = found.iter().flat_map(Found::wanted).map(|(file, _)| file.entry);
    let outcome = fill(bytes, entries.zip(drafts.iter_mut().flat_map(Draft::contents)).collect());
    found.into_iter().zip(drafts).map(move |(found, draft)| match &outcome {
        Ok(()) => found.finish(draft),
        Err(refusal) => found.fail(refusal.clone()),
    })
}

/// A callback that gets an entry, whether it is a hard link, and its content.
type Visit<'a> = dyn FnMut(Entry, bool, &mut dyn Read) -> Result<(), Refusal> + 'a;

fn walk(bytes: &[u8], visit: &mut Visit<'_>) -> Result<(), Refusal> {
    // The `tar` crate buffers long names and PAX headers without a size limit. So the reader is
    // capped at the end of the current entry plus one header.
    let read_limit = Cell::new(ARCHIVE_HEADER_BYTES);
    let inner: Box<dyn Read> = if bytes.starts_with(GZIP) {
        Box::new(Gzip(GzDecoder::new(bytes)))
    } else {
        Box::new(bytes)
    };
    let mut archive =
        tar::Archive::new(BoundedReader { inner, position: 0, read_limit: &read_limit });
    for entry in archive.entries().map_err(|_| Refusal::damaged())? {
        let mut entry = entry.map_err(|_| Refusal::damaged())?;
        let (name, size) = (entry.path_bytes().into_owned(), entry.size());
        let end = entry.raw_file_position().saturating_add(size);
        if end > ARCHIVE_BYTES {
            let path = Some(String::from_utf8_lossy(&name).into_owned());
            return Err(Refusal::Limit { path, limit: Limit::ArchiveBytes });
        }
        read_limit.set(end + ARCHIVE_HEADER_BYTES);
        let kind = entry.header().entry_type();
        let listed = match kind {
            EntryType::XGlobalHeader => continue,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let mode = entry.header().mode();
                Entry::file(name, size).executable(mode.is_ok_and(|mode| mode & 0o100 != 0))
            }
            EntryType::Directory => Entry::folder(name),
            EntryType::Symlink | EntryType::Link => {
                Entry::link(name, entry.link_name_bytes().unwrap_or_default())
            }
            _ => Entry::special(name),
        };
        visit(listed, kind == EntryType::Link, &mut entry)?;
    }
    // Gzip's checksum comes after the padding that ends the tar.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(|_| Refusal::damaged())
}

struct BoundedReader<'a> {
    inner: Box<dyn Read + 'a>,
    position: u64,
    read_limit: &'a Cell<u64>,
}

impl Read for BoundedReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.position > self.read_limit.get() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let count = self.inner.read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// Decodes concatenated gzip members, ignoring the zeros that macOS's `tar` appends.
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
