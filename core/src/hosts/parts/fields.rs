//! The loader's steps that validate fields.

use super::{At, Loader};
use crate::Verdict;
use crate::base::message::quoted;
use crate::base::text::{BLANK, count_by_width};
use crate::document::SPEC_KEYS;
use crate::document::yaml::{Node, Schema, Style, Type};

/// What a host counts when it measures text.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Bytes,
    CodePoints,
    Utf16,
}

impl Unit {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::CodePoints => text.chars().count(),
            Self::Utf16 => {
                let [one, two, three, four] = count_by_width(text);
                one + two + three + 2 * four
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::CodePoints => "characters",
            Self::Utf16 => "UTF-16 units",
        }
    }
}

/// Whether `name` has only `a-z`, `0-9` and `-`, with hyphens allowed anywhere.
pub(crate) fn is_loose_kebab(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// For line-based parsers: splits `line` into its leading key and the value after the colon.
pub(crate) fn key_and_value(line: &str, is_key_char: fn(char) -> bool) -> Option<(&str, &str)> {
    let (key, rest) = line.split_at(line.find(|c| !is_key_char(c)).filter(|&length| length > 0)?);
    Some((key, rest.trim_start().strip_prefix(':')?.trim_start_matches(BLANK)))
}

/// A scalar's text for a host that strips the frontmatter's final newline. A block scalar at the
/// end of `front` loses its trailing newline.
pub(crate) fn without_last_newline<'n>(node: &'n Node, front: &str) -> &'n str {
    let text = node.scalar().unwrap_or_default();
    let is_last = node.style == Style::Block
        && front.get(node.span.end..).is_some_and(|rest| rest.lines().count() <= 1);
    text.strip_suffix('\n').filter(|_| is_last).unwrap_or(text)
}

impl Loader<'_> {
    /// A field that must be text if it is there. An empty value counts as absent.
    pub fn optional_text<'n>(
        &mut self,
        fields: &'n Node,
        key: &str,
        schema: Schema,
    ) -> Option<&'n str> {
        let node = fields.get(key)?;
        match node.type_in(schema) {
            Type::Text => node.scalar(),
            Type::Null => None,
            found => self.wrong_type(key, "text", found),
        }
    }

    /// A field that must be there, as text that is not blank.
    pub fn required_text<'n>(
        &mut self,
        fields: &'n Node,
        key: &str,
        schema: Schema,
    ) -> Option<&'n str> {
        match fields.get(key).map(|node| (node.type_in(schema), node.scalar())) {
            Some((Type::Text, Some(text))) if !text.trim().is_empty() => Some(text),
            None | Some((Type::Text | Type::Null, _)) => self.lacks(key),
            Some((found, _)) => self.wrong_type(key, "text", found),
        }
    }

    pub fn lacks<T>(&mut self, key: &str) -> Option<T> {
        self.give_up(At::Value(key), format!("requires a `{key}`, and finds none"))
    }

    pub fn wrong_type<T>(&mut self, key: &str, wanted: &str, found: Type) -> Option<T> {
        self.give_up(
            At::Value(key),
            format!("requires `{key}` to be {wanted}, and reads it as {}", found.phrase()),
        )
    }

    /// Records `verdict` if `text` is longer than `limit`, and returns whether it is.
    pub fn limit(
        &mut self,
        verdict: Verdict,
        key: &str,
        text: &str,
        limit: usize,
        unit: Unit,
    ) -> bool {
        // The length in bytes is an upper bound in every unit, so short text needs no counting.
        let length = if text.len() > limit { unit.count(text) } else { 0 };
        if length > limit {
            self.add_reason(
                verdict,
                At::Value(key),
                format!("allows {limit} {} in `{key}`, which has {length}", unit.name()),
            );
        }
        length > limit
    }

    /// Records `verdict` for each key that the specification does not define.
    pub fn only_spec_keys(&mut self, verdict: Verdict, fields: &Node) {
        for key in fields.keys().filter(|key| !SPEC_KEYS.contains(key)) {
            self.add_reason(
                verdict,
                At::Key(key),
                format!("allows only the specification's six keys, not {}", quoted(key)),
            );
        }
    }

    /// Records `verdict` if the skill is in a folder of another name.
    pub fn name_equals_folder(&mut self, verdict: Verdict, name: &str) {
        if let Some(folder) = self.folder().filter(|&folder| folder != crate::base::path::nfc(name))
        {
            let message =
                format!("expects the name {} to equal the folder {}", quoted(name), quoted(folder));
            self.add_reason(verdict, At::Value("name"), message);
        }
    }
}
