//! The ZIP headers of package format 1.
//!
//! They are written by hand because the digest depends on every byte, so no library upgrade may
//! change them.

use crate::base::limits::SKILL_FILES;
use crate::is_skill_md;

pub(super) const LOCAL_HEADER: usize = 30;
pub(super) const CENTRAL_HEADER: usize = 46;
pub(super) const END_RECORD: usize = 22;
const VERSION_NEEDED: u16 = 20;
const MADE_BY: u16 = 0x0314;
const UTF8_FLAG: u16 = 1 << 11;
/// 1980-01-01, as MS-DOS writes a date.
const EPOCH: u16 = 0x0021;
/// The magic numbers of scripts, ELF binaries, and 64-bit and universal Mach-O binaries.
const MAGIC_NUMBERS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub(super) fn is_program(content: &[u8]) -> bool {
    MAGIC_NUMBERS.iter().any(|mark| content.starts_with(mark))
}

/// The facts about a file's content that go into its headers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Summary {
    pub size: u64,
    crc: u32,
    /// The file's first bytes, enough for the longest magic number.
    start: [u8; 4],
}

impl Summary {
    /// Adds the next chunk of the content.
    pub fn update(&mut self, piece: &[u8]) {
        let unfilled = self.start.iter_mut().skip(self.size.min(4) as usize);
        unfilled.zip(piece).for_each(|(kept, byte)| *kept = *byte);
        let mut crc = crc32fast::Hasher::new_with_initial(self.crc);
        crc.update(piece);
        (self.crc, self.size) = (crc.finalize(), self.size + piece.len() as u64);
    }
}

/// Builds the headers file by file. The files must be within the limits, so that every size fits.
#[derive(Default)]
pub(super) struct Headers {
    directory: Vec<u8>,
    count: u16,
    /// Where the next file's header starts.
    offset: u32,
}

impl Headers {
    /// The local header of the next file.
    pub fn before(&mut self, path: &str, content: Summary) -> Vec<u8> {
        let flags = if path.is_ascii() { 0 } else { UTF8_FLAG };
        let mode: u32 = if is_program(&content.start) { 0o100_755 } else { 0o100_644 };
        let size = content.size as u32;
        let in_both: [&[u8]; 9] = [
            &VERSION_NEEDED.to_le_bytes(),
            &flags.to_le_bytes(),
            &[0; 4], // Stored, at midnight.
            &EPOCH.to_le_bytes(),
            &content.crc.to_le_bytes(),
            &size.to_le_bytes(),
            &size.to_le_bytes(),
            &(path.len() as u16).to_le_bytes(),
            &[0; 2], // No extra field.
        ];
        let in_both = in_both.concat();
        let central: [&[u8]; 7] = [
            b"PK\x01\x02",
            &MADE_BY.to_le_bytes(),
            &in_both,
            &[0; 6], // No comment, first disk, no internal attributes.
            &(mode << 16).to_le_bytes(),
            &self.offset.to_le_bytes(),
            path.as_bytes(),
        ];
        self.directory.extend_from_slice(&central.concat());
        let local = [b"PK\x03\x04", &*in_both, path.as_bytes()].concat();
        (self.count, self.offset) = (self.count + 1, self.offset + local.len() as u32 + size);
        local
    }

    /// The central directory and the end record.
    pub fn after(self) -> Vec<u8> {
        let (count, size) = (self.count.to_le_bytes(), self.directory.len() as u32);
        let parts: [&[u8]; 8] = [
            &self.directory,
            b"PK\x05\x06",
            &[0; 4], // One disk.
            &count,
            &count,
            &size.to_le_bytes(),
            &self.offset.to_le_bytes(),
            &[0; 2], // No comment.
        ];
        parts.concat()
    }
}

/// Whether `bytes` is exactly the canonical package of `files`: the paths, sizes and CRCs from the
/// ZIP's central directory.
pub(crate) fn is_canonical<'a>(
    bytes: &[u8],
    files: impl Iterator<Item = (&'a [u8], u64, u32)>,
) -> bool {
    let (mut headers, mut rest, mut last) = (Headers::default(), bytes, "");
    let mut has_main = false;
    let mut files = files.enumerate();
    let all_fit = files.try_for_each(|(count, (path, size, crc))| {
        let path = str::from_utf8(path).ok().filter(|path| *path > last && count < SKILL_FILES)?;
        let header = rest.split_off(..LOCAL_HEADER + path.len())?;
        let content = rest.split_off(..usize::try_from(size).ok()?)?;
        let mut summary = Summary::default();
        summary.update(&content[..content.len().min(4)]);
        (last, has_main) = (path, has_main || is_skill_md(path));
        (header == headers.before(path, Summary { size, crc, ..summary })).then_some(())
    });
    all_fit.is_some() && has_main && rest == headers.after()
}
