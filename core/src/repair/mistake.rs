//! Diagnoses why a field is not valid YAML, in terms that its author can act on.

use std::ops::Range;

use crate::base::text::{BLANK, Line, lines};
use crate::document::yaml::Error;
use crate::document::{holds_text, is_usual_key, key_of};

pub(crate) struct Mistake<'a> {
    pub kind: MistakeKind,
    /// The offset that a finding should point at.
    pub at: usize,
    /// The innermost key whose value has the mistake.
    pub key: &'a str,
    /// That value, including its continuation lines.
    pub value: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MistakeKind {
    NoSpace,
    Colon,
    Tab,
    BadEscape,
    UnclosedQuote,
    AfterQuote,
    Bracket,
    ReservedStart,
    Unindented,
    IndentedField,
    AfterIndicator,
    Comment,
    Other,
}

impl<'a> Mistake<'a> {
    /// Classifies the parser's `error`. `field` spans a top-level key and its value.
    pub fn find(text: &'a str, field: Range<usize>, error: &Error) -> Self {
        use MistakeKind::*;
        let (key, value) = value_at(text, field.clone(), error.at);
        let typed = &text[value.clone()];
        let later_line = |span: &Range<usize>, is_it: fn(&str) -> bool| {
            let mut later = lines(&text[span.clone()]).skip(1);
            later.find(|line| is_it(line.text)).map(|line| span.start + line.start)
        };
        let is_quoted = typed.starts_with(['"', '\'']);
        let tab = later_line(&field, |line| margin(line).contains('\t') && margin(line) != line);
        let after_colon = text[field.clone()].split_once(':').map_or("", |(_, rest)| rest);
        let (kind, at) = if after_colon.starts_with(|c: char| !c.is_ascii_whitespace()) {
            (NoSpace, field.end - after_colon.len())
        } else if let Some(at) = tab.filter(|_| error.says("tab")) {
            (Tab, at)
        } else if is_quoted && (error.says("escape") || error.says("hexadecimal")) {
            (BadEscape, error.at)
        } else if is_quoted && error.says("unexpected end of stream") {
            (UnclosedQuote, value.start)
        } else if is_quoted && !error.says("indentation") {
            (AfterQuote, error.at.min(value.end))
        } else if typed.starts_with(['[', '{']) {
            (Bracket, error.at.min(value.end))
        } else if starts_reserved(typed) {
            (ReservedStart, value.start)
        } else if error.says("block scalar, did not find expected comment") {
            (AfterIndicator, error.at)
        } else if error.says("mapping values are not allowed")
            && text[error.at..].starts_with(':')
            && !typed.starts_with(['|', '>'])
        {
            let before = text[..error.at].rsplit(['\n', '\r']).next().unwrap_or_default();
            let word = before.trim_start_matches(BLANK);
            if is_usual_key(word) {
                (IndentedField, error.at - word.len())
            } else {
                (Colon, error.at)
            }
        } else if let Some(at) = later_line(&value, is_unindented) {
            (Unindented, at)
        } else if let Some(at) = typed.find(" #").filter(|_| !typed.starts_with(['|', '>'])) {
            (Comment, value.start + at + 1)
        } else {
            (Other, error.at.min(field.end))
        };
        Self { kind, at, key, value }
    }
}

/// The indentation of `line`.
pub(super) fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANK).len()]
}

fn is_unindented(line: &str) -> bool {
    line.starts_with(|c: char| !c.is_whitespace() && c != '#')
}

fn starts_reserved(value: &str) -> bool {
    value.starts_with(['@', '`', '%', '*', '&', '!', ']', '}', ','])
        || matches!(value.get(..2), Some("- " | "? " | ": "))
}

/// The last value of `field` that starts at or before `at`, and its key.
fn value_at(text: &str, field: Range<usize>, at: usize) -> (&str, Range<usize>) {
    let (mut key, mut found) = ("", ("", field.end..field.end));
    // The column of the key or the dash whose value may go on in the next line.
    let mut open: Option<usize> = None;
    let mut column = 0;
    for Line { start, text: line, .. } in lines(&text[field.clone()]) {
        let mut rest = line.trim_matches(BLANK);
        let end = field.start + start + margin(line).len() + rest.len();
        if rest.is_empty() || rest.starts_with('#') {
            continue;
        }
        let is_entry = rest.starts_with("- ") || after_key(rest).is_some();
        if open.is_some_and(|open| open == 0 || margin(line).len() > open || !is_entry) {
            found.1.end = end;
            continue;
        }
        let columns = |rest: &str| end - rest.len() - field.start - start;
        while let Some(item) = rest.strip_prefix("- ") {
            (column, rest) = (columns(rest).max(1), item.trim_start_matches(BLANK));
        }
        // Under a key that holds text, a colon is part of the text.
        if let Some((name, value)) = after_key(rest).filter(|_| column > 0 || !holds_text(key)) {
            (column, key, rest) = (columns(rest), name, value);
        }
        open = None;
        if !rest.is_empty() && !rest.starts_with('#') {
            if end - rest.len() > at && !found.1.is_empty() {
                break;
            }
            (found, open) = ((key, end - rest.len()..end), Some(column));
        }
    }
    found
}

/// The key that `line` starts with, and what follows its colon.
pub(super) fn after_key(line: &str) -> Option<(&str, &str)> {
    let (key, (_, rest)) = key_of(line).zip(line.split_once(':'))?;
    (rest.is_empty() || rest.starts_with(BLANK)).then(|| (key, rest.trim_start_matches(BLANK)))
}
