//! Helpers for scanning text by bytes and by lines.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Sums `weight` over the bytes of `text`. A weight must be at most 4, so that a 32-byte chunk can
/// be summed in a `u8` and the compiler can vectorise the loop.
pub(crate) fn sum_bytes(text: impl AsRef<[u8]>, weight: impl Fn(u8) -> u8) -> usize {
    let sum_chunk =
        |bytes: &[u8]| bytes.iter().fold(0u8, |sum, &byte| sum.wrapping_add(weight(byte)));
    let (chunks, rest) = text.as_ref().as_chunks::<32>();
    chunks.iter().map(|it| usize::from(sum_chunk(it))).sum::<usize>() + usize::from(sum_chunk(rest))
}

/// The offset of the first `---`.
pub(crate) fn find_dashes(text: &str) -> Option<usize> {
    static DASHES: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("---"));
    DASHES.find(text.as_bytes())
}

/// The last line of `text`, or about the last `count` bytes of a longer one.
pub(crate) fn last_line(text: &str, count: usize) -> &str {
    let near = last_bytes(text, count);
    &near[memchr::memrchr(b'\n', near.as_bytes()).map_or(0, |end| end + 1)..]
}

/// The last `count` bytes of `text`, extended to a character boundary.
pub(crate) fn last_bytes(text: &str, count: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(count))..]
}

/// The lines of `text` with their offsets, without line endings. A line ends in LF, CRLF or a lone
/// CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        let line =
            Line { start, text: &rest[..length], next: text.len().min(start + length + ending) };
        start = line.next;
        Some(line)
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Where the next line starts.
    pub next: usize,
}

impl Line<'_> {
    pub fn span(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Space and tab: the only in-line white space in YAML and around `---` fences.
pub(crate) const BLANK: [char; 2] = [' ', '\t'];

/// The byte order mark.
pub(crate) const BOM: &str = "\u{feff}";
