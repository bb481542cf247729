//! Rewrites a field that is not valid YAML into what its author intended.

use std::ops::Range;

use super::Repair;
use super::mistake::{Mistake, MistakeKind, after_key, margin};
use super::quote::quote;
use crate::base::limits::MISTAKES_PER_FIELD;
use crate::base::text::{BLANK, lines};
use crate::document::yaml;
use crate::document::{Document, Field, holds_text, is_usual_key};

const INDENT: &str = "  ";

impl Repair {
    /// Corrects the mistakes in `field` one at a time, and returns a repair if the result parses.
    pub fn correct_field(document: &Document<'_>, field: &Field) -> Option<Self> {
        let (text, span) = (document.text(), field.whole());
        let mut copy = text.get(span.clone())?.to_owned();
        if document.fences.as_ref()?.close.is_none() && may_hold_instructions(&copy) {
            return None;
        }
        for _ in 0..MISTAKES_PER_FIELD {
            let error = match yaml::parse(&copy, 0..copy.len()) {
                Ok(parsed) => {
                    let is_one_field = parsed.root?.map()?.len() == 1;
                    let is_corrected = is_one_field && copy != text[span.clone()];
                    return is_corrected.then(|| Self::replace(span, copy));
                }
                Err(error) => error,
            };
            let (wrong, right) = correct(&copy, &Mistake::find(&copy, 0..copy.len(), &error))?;
            copy = [&copy[..wrong.start], &right, &copy[wrong.end..]].concat();
            // Stop runaway growth: if quoting does not help, each round would quote the previous
            // quotes.
            if copy.len() > 3 * span.len() {
                break;
            }
        }
        None
    }
}

/// Whether the field may have swallowed body text. Without a closing fence, an unindented line is
/// part of a value only if it clearly continues a sentence.
fn may_hold_instructions(field: &str) -> bool {
    lines(field).zip(lines(field).skip(1)).any(|(before, line)| {
        let is_wrapped = line.text.starts_with(char::is_lowercase)
            && !before.text.trim_end().ends_with(['.', '!', '?']);
        !line.text.is_empty() && margin(line.text).is_empty() && !is_wrapped
    })
}

/// The range of `field` to replace and its replacement, if the fix is unambiguous.
fn correct(field: &str, mistake: &Mistake<'_>) -> Option<(Range<usize>, String)> {
    use MistakeKind::*;
    let Mistake { kind, key, value, .. } = mistake;
    let typed = &field[value.clone()];
    let right = match kind {
        Tab => {
            let widen = |line: &str| Some((margin(line).len(), margin(line).replace('\t', INDENT)));
            return Some((0..field.len(), map_later_lines(field, &widen)));
        }
        // A capitalised word or a URL is more likely unindented prose than a key.
        NoSpace
            if field.starts_with(char::is_uppercase) || field[mistake.at..].starts_with("//") =>
        {
            return None;
        }
        NoSpace => return Some((mistake.at..mistake.at, " ".into())),
        _ if holds_a_field(typed) => return None,
        Unindented if *key == "name" => return None,
        Unindented
            if holds_text(key) || *key == "compatibility" || typed.starts_with(['|', '>']) =>
        {
            indented_past(typed, 0)
        }
        BadEscape => without_bad_escapes(typed)?,
        UnclosedQuote if !typed[1..].contains(&typed[..1]) => [typed, &typed[..1]].concat(),
        AfterQuote | UnclosedQuote => quote(without_outer_quotes(typed)),
        AfterIndicator if !typed.contains('\n') => {
            // In `>=3.10`, the `>` is part of the text and not a block indicator.
            let rest = typed[1..].trim_start_matches(['-', '+']);
            quote(if rest.starts_with(BLANK) { rest.trim() } else { typed })
        }
        // For other keys, it may be a list or a map with a typo.
        Bracket if !holds_text(key) => return None,
        Colon | Bracket | ReservedStart | Comment => {
            // Keep all of a description. In other fields, treat ` # ` as a real comment.
            let comment = typed.find(" # ").filter(|_| *key != "description");
            let text = typed[..comment.unwrap_or(typed.len())].trim_end_matches(BLANK);
            if text.len() < typed.len() && typed.contains('\n') {
                return None;
            }
            quote(&indented_past(text, 0)) + &typed[text.len()..]
        }
        AfterIndicator | Unindented | IndentedField | Other => return None,
    };
    (right != typed).then(|| (value.clone(), right))
}

/// Whether a continuation line looks like a separate field with wrong indentation or no colon.
fn holds_a_field(value: &str) -> bool {
    !value.starts_with(['|', '>'])
        && lines(value).skip(1).any(|line| {
            let line = line.text.trim_matches(BLANK);
            let first = line.split([' ', '=', ':', '：']).next().unwrap_or(line);
            let is_short = line.split(' ').count() <= 2 && !line.ends_with('.');
            let is_set = line[first.len()..].trim_start_matches(BLANK).starts_with(['=', '：']);
            line.starts_with('#')
                || (is_usual_key(first) && (after_key(line).is_some() || is_set || is_short))
        })
}

/// Indents each continuation line of `value` that is not already past `column`.
pub(super) fn indented_past(value: &str, column: usize) -> String {
    map_later_lines(value, &|line| {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        let is_outdented = spaces <= column && margin(line) != line && !line.starts_with('#');
        is_outdented.then(|| (margin(line).len(), " ".repeat(column) + INDENT))
    })
}

/// Rewrites the start of each line after the first. `change` returns how many bytes to replace, and
/// the replacement.
fn map_later_lines(text: &str, change: &dyn Fn(&str) -> Option<(usize, String)>) -> String {
    let mut changed = String::new();
    for line in lines(text) {
        let (dropped, added) = change(line.text).filter(|_| line.start > 0).unwrap_or_default();
        changed += &added;
        changed += &text[line.start + dropped..line.next];
    }
    changed
}

/// Fixes invalid escapes: `"it\'s"` needs no backslash, and those in `"C:\Users"` are literal.
fn without_bad_escapes(typed: &str) -> Option<String> {
    if typed.contains("\\'") && !typed.contains("\\\\") {
        return Some(typed.replace("\\'", "'"));
    }
    let inside = typed.strip_prefix('"')?.strip_suffix('"')?;
    (!inside.contains('"') && !inside.contains("\\\\")).then(|| quote(inside))
}

/// Strips the outer quotes if they are YAML syntax, as in `"Say "hi" first"`. Keeps them if they
/// are part of the text, as in `"Hi" or "bye"`.
fn without_outer_quotes(typed: &str) -> &str {
    let mark = &typed[..1];
    let Some(inside) = typed[1..].strip_suffix(mark) else { return typed };
    let closes_first = inside.split_once(mark).is_some_and(|(before, after)| {
        !before.ends_with([' ', '(']) && after.starts_with([' ', ',', '.', ';', ':'])
    });
    if closes_first && inside.matches(mark).count() % 2 == 0 { typed } else { inside }
}
