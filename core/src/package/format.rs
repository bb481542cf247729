//! The bytes of package format 1 around the files' contents.
//!
//! They are written by hand because they are a contract that no library's version may change.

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
/// How scripts, ELF programs, and 64-bit and universal Mach-O programs start.
const MAGIC_NUMBERS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub(super) fn is_program(content: &[u8]) -> bool {
    MAGIC_NUMBERS.iter().any(|mark| content.starts_with(mark))
}

/// What the headers say of a file's content.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Summary {
    pub size: u64,
    crc: u32,
    /// As many of its first bytes as the longest mark has.
    start: [u8; 4],
}

impl Summary {
    /// Takes in the next piece of the content.
    pub fn update(&mut self, piece: &[u8]) {
        let unfilled = self.start.iter_mut().skip(self.size.min(4) as usize);
        unfilled.zip(piece).for_each(|(kept, byte)| *kept = *byte);
        let mut crc = crc32fast::Hasher::new_with_initial(self.crc);
        crc.update(piece);
        (self.crc, self.size) = (crc.finalize(), self.size + piece.len() as u64);
    }
}

/// The headers of one file after another. The files are within the limits, so every size fits.
#[derive(Default)]
pub(super) struct Headers {
    directory: Vec<u8>,
    count: u16,
    /// Where the next file's header starts.
    offset: u32,
}

impl Headers {
    /// What stands before the next file's content.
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

    /// What stands after the last file's content.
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

/// Whether `bytes` are laid out exactly as the package of `files`, which are paths with the sizes
/// and checksums that the ZIP's directory gives them.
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
