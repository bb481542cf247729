//! Formats untrusted text and file sizes for use in messages.

use std::borrow::Cow;
use std::fmt::Write;

use super::review::{Credential, mask_credentials};

/// The maximum number of code points of a skill's text that one message quotes.
const QUOTED_CHARS: usize = 120;
/// How much text is scanned for credentials: enough to recognise one that starts in the quoted
/// part.
const MASKED_BYTES: usize = 2048;

/// Escapes the characters in `text` that could control a terminal or reorder a line.
pub fn visible(text: &str) -> Cow<'_, str> {
    let needs_escape =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `text` with control characters escaped, credentials masked and long text truncated.
pub(crate) fn excerpt(text: &str) -> String {
    let text = &*mask_credentials(&text[..text.floor_char_boundary(MASKED_BYTES)]);
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("{}…", visible(&text[..cut])),
        None => visible(text).into(),
    }
}

/// An [`excerpt`] in backticks.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// A human-readable size, such as `189 B` or `1.5 MiB`. It rounds up, so a size over a limit never
/// looks equal to the limit.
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

/// Names the kind of a credential that was found in `text`, and shows only its public prefix.
pub(crate) fn describe_credential(found: &Credential, text: &str) -> String {
    let start = &text[found.mark.start..found.secret.start.min(found.mark.end)];
    format!("{}: {}", found.kind, quoted(&format!("{start}********")))
}
