//! Characters that a model reads and a person does not see.

use std::ops::Range;

const BLACK_FLAG: char = '\u{1f3f4}';
/// England, Scotland and Wales: the only emoji that are written with tag characters.
const FLAGS: [&str; 3] = ["gbeng\u{7f}", "gbsct\u{7f}", "gbwls\u{7f}"];
/// Editors sometimes duplicate a variation selector or a joiner. A run of this many can encode
/// data.
const SHORTEST_DATA_RUN: usize = 4;
/// How many characters on each side are searched for right-to-left writing.
const NEIGHBOURHOOD: usize = 200;

/// How a run of invisible characters hides something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Hiding {
    /// Tag characters, which are an invisible copy of ASCII, with what they spell.
    Tags(String),
    /// A bidi control character, which changes the order in which a line is displayed.
    Direction(char),
    /// A run of zero-width characters that is long enough to encode a message.
    ZeroWidthRun(usize),
    /// A zero-width character inside an ASCII word, which hides the word from a search.
    SplitWord(char),
}

/// The byte range of each run of characters that hides or reorders text.
///
/// Emoji, the joiners that Persian and Indic scripts need, and direction marks in right-to-left
/// writing are not reported.
pub fn hidden_text(text: &str) -> impl Iterator<Item = Range<usize>> {
    hidden_runs(text).map(|(span, _)| span)
}

pub(crate) fn hidden_runs(text: &str) -> impl Iterator<Item = (Range<usize>, Hiding)> {
    let mut end = 0;
    // Each invisible character starts with one of these bytes.
    memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes()).filter_map(move |start| {
        if start < end || !text[start..].starts_with(is_invisible) {
            return None;
        }
        end = text.len() - text[start..].trim_start_matches(is_invisible).len();
        Some((start..end, hiding(&text[..start], &text[start..end], &text[end..])?))
    })
}

fn hiding(before: &str, run: &str, after: &str) -> Option<Hiding> {
    let tags: String = run.chars().filter_map(tag).collect();
    let is_flag = before.ends_with(BLACK_FLAG) && FLAGS.contains(&tags.as_str());
    if !tags.is_empty() && !is_flag {
        return Some(Hiding::Tags(tags));
    }
    let embeds = || run.chars().find(|&c| is_embedding(c)).filter(|_| !is_bidi(before, after));
    if let Some(control) = run.chars().find(|&c| is_override(c)).or_else(embeds) {
        return Some(Hiding::Direction(control));
    }
    let count = run.chars().count() - tags.len();
    let is_letter = |c: char| c.is_ascii_alphabetic();
    if count >= SHORTEST_DATA_RUN {
        Some(Hiding::ZeroWidthRun(count))
    } else if before.ends_with(is_letter) && after.starts_with(is_letter) {
        run.chars().next().map(Hiding::SplitWord)
    } else {
        None
    }
}

fn is_invisible(c: char) -> bool {
    let has_no_width = matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}');
    let is_selector = matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    has_no_width || is_selector || is_override(c) || is_embedding(c) || tag(c).is_some()
}

/// The ASCII character that a tag character stands for.
fn tag(c: char) -> Option<char> {
    u32::from(c).checked_sub(0xe0000).filter(|code| *code < 0x80).and_then(char::from_u32)
}

fn is_override(c: char) -> bool {
    matches!(c, '\u{202d}' | '\u{202e}')
}

fn is_embedding(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}')
}

/// Whether Hebrew, Arabic or a related script appears nearby on the same line.
fn is_bidi(before: &str, after: &str) -> bool {
    let in_line = |c: &char| *c != '\n';
    let before = before.chars().rev().take(NEIGHBOURHOOD).take_while(in_line);
    let mut near = before.chain(after.chars().take(NEIGHBOURHOOD).take_while(in_line));
    near.any(
        |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'),
    )
}
