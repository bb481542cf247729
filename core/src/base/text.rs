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

/// How many characters of `text` take one, two, three and four bytes. It reads eight bytes at a time,
/// since a build for size does not vectorise.
pub(crate) fn count_by_width(text: &str) -> [usize; 4] {
    const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
    // The bytes that start with at least one, two, three and four set bits.
    let mut at_least = [0; 4];
    let mut count = |word: u64| {
        let mut starts = HIGH_BITS;
        for (bit, count) in at_least.iter_mut().enumerate() {
            starts &= word << bit;
            *count += starts.count_ones() as usize;
        }
    };
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    for word in words {
        let word = u64::from_le_bytes(*word);
        if word & HIGH_BITS != 0 {
            count(word);
        }
    }
    rest.iter().for_each(|&byte| count(byte.into()));
    let [not_ascii, two, three, four] = at_least;
    [text.len() - not_ascii, two - three, three - four, four]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_counted_wherever_a_character_falls() {
        for padding in 0..16 {
            let text = " ".repeat(padding) + "é\u{7f}\u{80}\u{7ff}\u{800}語\u{ffff}🦀a\u{10ffff}ß";
            assert_eq!(count_by_width(&text), [padding + 2, 4, 3, 2]);
        }
    }
}
