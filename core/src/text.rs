//! Other people's text and numbers, made fit for a message.

use std::borrow::Cow;
use std::fmt::Write;

/// The most code points of a skill's own text that one message repeats.
const QUOTED_CHARS: usize = 120;
/// Enough of a text to recognise a credential that starts in the part which is repeated.
const MASKED_BYTES: usize = 2048;

/// `text` with each character that could steer a terminal or reorder a line written as an escape.
pub fn visible(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `text` in backticks: visible, with credentials masked, and cut if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let text = &*crate::mask_credentials(&text[..text.floor_char_boundary(MASKED_BYTES)]);
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("`{}…`", visible(&text[..cut])),
        None => format!("`{}`", visible(text)),
    }
}

/// A size for people, such as `189 B` or `1.5 MiB`. It rounds up, so that a size which is past a
/// limit never looks equal to it.
pub fn byte_size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let Some((unit, name)) = units.into_iter().find(|(unit, _)| bytes >= *unit) else {
        return format!("{bytes} B");
    };
    match bytes.saturating_mul(10).div_ceil(unit) {
        tenths if tenths % 10 == 0 => format!("{} {name}", tenths / 10),
        tenths => format!("{}.{} {name}", tenths / 10, tenths % 10),
    }
}

/// The sum of each byte's `weight`, which is at most 4. A stretch is summed in one byte, which lets
/// the compiler weigh 16 at once.
pub(crate) fn weigh(text: impl AsRef<[u8]>, weight: impl Fn(u8) -> u8) -> usize {
    let stretch =
        |bytes: &[u8]| bytes.iter().fold(0u8, |sum, &byte| sum.wrapping_add(weight(byte)));
    let (stretches, rest) = text.as_ref().as_chunks::<32>();
    stretches.iter().map(|it| usize::from(stretch(it))).sum::<usize>() + usize::from(stretch(rest))
}

/// The end of `text`: `count` bytes, or the few more that complete a character.
pub(crate) fn last_bytes(text: &str, count: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(count))..]
}

/// The lines of `text`, each with its offset and without its end: LF, CRLF or a lone CR.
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

/// A space or a tab: the white space that YAML and fences know.
pub(crate) const BLANK: [char; 2] = [' ', '\t'];
