//! Departures from YAML 1.2 that some parsers tolerate, and how to keep parsing after one.

use std::ops::Range;

use super::{Node, Style};
use crate::base::text::{BLANK, lines};

/// A value that is indented further than this is not recovered.
const WIDEST_INDENT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Deviation {
    pub kind: DeviationKind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeviationKind {
    /// The closing bracket of `[...]` or `{...}` is aligned with its key, as in formatted JSON.
    OutdentedBracket,
    /// Other lines of `[...]` or `{...}` start with a closing bracket and are not indented past the
    /// key.
    OutdentedBrackets,
    /// Some other line of `[...]` or `{...}` is not indented past its key.
    OutdentedFlow,
    /// A later line of a quoted text is not indented past its key.
    OutdentedQuote,
    /// A character is written as two `\u` escapes, as JSON writes it, or as a lone surrogate.
    SurrogatePair,
    /// A comment follows a closing quote or bracket with no space between.
    CloseComment,
    /// The line after a block scalar starts with a tab.
    TabAfterBlock,
}

impl DeviationKind {
    /// Whether this is invalid YAML. The two exceptions are valid JSON, which YAML 1.2 intends to
    /// allow.
    pub fn is_invalid(self) -> bool {
        !matches!(self, Self::OutdentedBracket | Self::SurrogatePair)
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::SurrogatePair => "a character is written as two `\\u` escapes",
            Self::TabAfterBlock => "this line starts with a tab",
            Self::CloseComment => "there is no space before this comment",
            _ => "this line continues a value, but is not indented",
        }
    }
}

/// Replacement text for a range of the source, applied before parsing again.
pub(crate) struct Patch {
    pub span: Range<usize>,
    pub with: String,
}

/// If a known deviation caused the parse error `message` at `at`, returns it with the patches that
/// get past it.
pub(super) fn recover(text: &str, at: usize, message: &str) -> Option<(Deviation, Vec<Patch>)> {
    if message.contains("invalid Unicode character escape") {
        return join_surrogates(text, at);
    }
    if message.contains("comments must be separated") {
        let deviation = Deviation { kind: DeviationKind::CloseComment, span: at..at };
        return Some((deviation, vec![Patch { span: at..at, with: " ".into() }]));
    }
    let (span, parent) = enclosed_values(text).find(|(span, _)| span.end > at)?;
    outdent(text, span.clone(), parent).filter(|_| span.start <= at)
}

/// The deviations that our own parser accepts silently. `text` starts at offset `base` and parses
/// to `root`.
pub(super) fn accepted_by_parser(text: &str, base: usize, root: &Node) -> Vec<Deviation> {
    let mut deviations = Vec::new();
    let mut enclosed_values = enclosed_values(text).peekable();
    for node in root.descendants().filter(|node| !node.is_alias) {
        let span = node.span.start - base..node.span.end - base;
        let is_enclosed = match node.style {
            Style::Flow => true,
            // A quoted string at the root has no key to be indented past.
            Style::SingleQuoted | Style::DoubleQuoted => node.span != root.span,
            Style::Plain | Style::Block => false,
        };
        if is_enclosed && text[span.clone()].contains(['\n', '\r']) {
            while enclosed_values.next_if(|(found, _)| found.start < span.start).is_some() {}
            let enclosed = enclosed_values.next_if(|(found, _)| *found == span);
            deviations.extend(
                enclosed
                    .and_then(|(span, parent)| outdent(text, span, parent))
                    .map(|(deviation, _)| deviation),
            );
        } else if node.style == Style::Block {
            let next = lines(&text[span.end..])
                .skip(1)
                .find(|line| !line.text.bytes().all(|byte| byte == b' '));
            let tab =
                next.filter(|line| line.text.starts_with('\t')).map(|line| span.end + line.start);
            deviations.extend(
                tab.map(|at| Deviation { kind: DeviationKind::TabAfterBlock, span: at..at }),
            );
        }
    }
    deviations
}

/// Finds the lines of a quoted or bracketed value that are not indented past column `parent`, and
/// the patches that indent them.
fn outdent(text: &str, span: Range<usize>, parent: usize) -> Option<(Deviation, Vec<Patch>)> {
    if parent >= WIDEST_INDENT {
        return None;
    }
    let outdented: Vec<_> = lines(&text[span.clone()])
        .skip(1)
        .filter(|line| !line.text.trim_matches(BLANK).is_empty())
        .filter(|line| line.text.len() - line.text.trim_start_matches(' ').len() <= parent)
        .collect();
    let first = outdented.first()?;
    if outdented.iter().any(|line| matches!(line.text.split(BLANK).next(), Some("---" | "..."))) {
        return None;
    }
    let kind = match first.text.trim_start_matches(' ') {
        _ if text[span.start..].starts_with(['"', '\'']) => DeviationKind::OutdentedQuote,
        "]" | "}" if first.text.len() > parent && first.span().end == span.len() => {
            DeviationKind::OutdentedBracket
        }
        _ if outdented
            .iter()
            .all(|line| line.text.trim_start_matches(' ').starts_with([']', '}'])) =>
        {
            DeviationKind::OutdentedBrackets
        }
        _ => DeviationKind::OutdentedFlow,
    };
    let patches = outdented.iter().map(|line| {
        let start = span.start + line.start;
        Patch { span: start..start, with: " ".repeat(parent + 1) }
    });
    let deviation =
        Deviation { kind, span: span.start + first.start..span.start + first.span().end };
    Some((deviation, patches.collect()))
}

/// Each quoted or bracketed value that starts a line or follows a key, with the column of its key.
fn enclosed_values(text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    let (mut end, mut parent) = (0, 0);
    let mut in_block = false;
    lines(text).filter_map(move |line| {
        let indent = line.text.len() - line.text.trim_start_matches(' ').len();
        in_block &= indent > parent || indent == line.text.len();
        if line.start < end || in_block {
            return None;
        }
        let mut value = &line.text[indent..];
        while let Some(item) = value.strip_prefix("- ") {
            parent = line.text.len() - value.len();
            value = item.trim_start_matches(' ');
        }
        if !value.starts_with(['"', '\'', '[', '{', '#'])
            && let Some((_, after)) = value.split_once(':')
            && (after.is_empty() || after.starts_with(BLANK))
        {
            parent = line.text.len() - value.len();
            value = after.trim_start_matches(BLANK);
        }
        in_block = value.starts_with(['|', '>']);
        let start = line.span().end - value.len();
        let length = match value.bytes().next()? {
            b'"' | b'\'' => quoted_length(&text[start..]),
            b'[' | b'{' => bracketed_length(&text[start..]),
            _ => return None,
        };
        // Everything after an unclosed quote or bracket is inside it.
        end = length.map_or(text.len(), |length| start + length);
        length.map(|_| (start..end, parent))
    })
}

/// The length of the quoted string at the start of `text`, including its quotes.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.first()?;
    let mut at = 1;
    loop {
        match (quote, *bytes.get(at)?, bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => at += 2,
            (_, byte, _) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn bracketed_length(text: &str) -> Option<usize> {
    let (mut at, mut depth, mut previous) = (0, 0, b'[');
    loop {
        let byte = *text.as_bytes().get(at)?;
        at += match byte {
            b'"' | b'\'' if b"[{,:".contains(&previous) => quoted_length(&text[at..])?,
            b'#' if text[..at].ends_with(char::is_whitespace) => text[at..].find(['\n', '\r'])?,
            _ => 1,
        };
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Some(at),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if !byte.is_ascii_whitespace() && byte != b'#' {
            previous = byte;
        }
    }
}

/// Writes each pair of surrogate escapes in the quoted text at `start` as its character.
fn join_surrogates(text: &str, start: usize) -> Option<(Deviation, Vec<Patch>)> {
    let patches = surrogate_pairs(text, start..start + quoted_length(&text[start..])?);
    Some((
        Deviation { kind: DeviationKind::SurrogatePair, span: patches.first()?.span.clone() },
        patches,
    ))
}

/// Each pair of surrogate escapes in a range of `text`, with its character.
pub(crate) fn surrogate_pairs(text: &str, Range { start, end }: Range<usize>) -> Vec<Patch> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut patches = Vec::new();
    let mut at = start;
    while let Some(escape) = text.as_bytes()[at.min(end)..end].iter().position(|&b| b == b'\\') {
        at += escape;
        let is_surrogate = |unit: &u16| (0xd800..0xe000).contains(unit);
        let Some(first) = unit(at).filter(is_surrogate) else {
            at += 2;
            continue;
        };
        let units: Vec<_> = [first].into_iter().chain(unit(at + 6).filter(is_surrogate)).collect();
        patches
            .push(Patch { span: at..at + 6 * units.len(), with: String::from_utf16_lossy(&units) });
        at += 6 * units.len();
    }
    patches
}
