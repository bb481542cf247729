//! What Claude Code does to a body before its model sees it: it fills in placeholders, and then
//! runs the commands that are marked with `!`. It does not parse the Markdown, so both happen in
//! code blocks and comments too. It also attaches the files that are named after `@`.

use std::ops::Range;

use super::claude_code::frontmatter;
use crate::base::text::last_bytes;

const FENCE: &str = "```";
/// The `${…}` variables that it fills in for any skill.
const VARIABLES: [&str; 4] =
    ["CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_SESSION_ID", "CLAUDE_EFFORT"];
/// Those that it fills in only for a skill that came in a plugin.
const PLUGIN_VARIABLES: [&str; 2] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
/// How far around a `$1` an awk program is looked for.
const AWK_BYTES: usize = 96;

/// Where the body starts. A `---` inside a value ends the frontmatter, and makes the rest a body.
pub(crate) fn start(text: &str) -> usize {
    frontmatter(text).map_or(0, |front| front.end + "---".len())
}

/// The range of each shell command in the body of the file `text`: first the fenced ones, and then
/// the inline ones.
pub(crate) fn commands(text: &str) -> impl Iterator<Item = Range<usize>> {
    let from = start(text);
    let trimmed = |span: Range<usize>| {
        let command = text[span.clone()].trim_start();
        let start = span.end - command.len();
        Some(start..start + command.trim_end().len()).filter(|span| !span.is_empty())
    };
    fenced(text, from).chain(inline(text, from)).filter_map(trimmed)
}

/// The range of each path after `@` that is hidden or outside the project. Claude Code attaches any
/// file that is named so, but other words after `@` are mostly packages, people and decorators.
pub(crate) fn private_files(text: &str) -> impl Iterator<Item = Range<usize>> {
    let from = start(text);
    memchr::memchr_iter(b'@', &text.as_bytes()[from..]).filter_map(move |at| {
        let at = from + at;
        (at == from || text[..at].ends_with(char::is_whitespace)).then_some(())?;
        let is_quoted = text[at + 1..].starts_with('"');
        let start = at + 1 + usize::from(is_quoted);
        let ends = |c: char| if is_quoted { c == '"' } else { c.is_whitespace() };
        let path = text[start..].split(ends).next()?.trim_end_matches(|c| !is_word(c));
        let mut parts = path.split(['/', '\\']);
        let is_outside = match parts.clone().next()? {
            "" => parts.clone().find(|it| !it.is_empty()).is_some_and(is_system_folder),
            first => first.starts_with('~') || (first.len() == 2 && first.ends_with(':')),
        };
        let is_private = is_outside || parts.any(|part| part.starts_with('.') && part != ".");
        is_private.then_some(start..start + path.len())
    })
}

/// Tells `@/etc/hosts` from the alias in `@/components`.
fn is_system_folder(name: &str) -> bool {
    let known = "etc home users root proc sys dev var tmp private opt usr mnt run srv volumes";
    known.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

/// The offset of each `!` from `from` on.
fn marks(text: &str, from: usize) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'!', &text.as_bytes()[from..]).map(move |at| from + at)
}

/// Three backticks and `!` open a command anywhere in a line, and the next three close it.
fn fenced(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut done = from;
    marks(text, from).filter_map(move |at| {
        text.get(done..at).filter(|before| before.ends_with(FENCE))?;
        let end = text[at..].find(FENCE).map(|length| at + length);
        done = end.map_or(text.len(), |end| end + FENCE.len());
        Some(at + 1..end?)
    })
}

/// A code span after a `!` that starts a line or follows white space. It may take several lines.
fn inline(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let (mut done, mut spans) =
        (from, CodeSpans { text, next: from, open: None, may_shift: false });
    marks(text, from).filter_map(move |at| {
        // JavaScript's white space differs from Unicode's in these two characters.
        let is_space = |c: char| (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}';
        let starts_word = at == from || text[..at].ends_with(is_space);
        if at < done || !starts_word || !text[at + 1..].starts_with('`') || spans.hide(at) {
            return None;
        }
        let start = at + 2;
        let end = start + text[start..].find('`').filter(|length| *length > 0)?;
        done = end + 1;
        Some(start..end)
    })
}

/// Pairs the backticks of each line, as Claude Code does to skip a `!` that ends a code span.
struct CodeSpans<'a> {
    text: &'a str,
    /// The first byte that has not been read.
    next: usize,
    /// The backtick that is waiting for its partner.
    open: Option<usize>,
    /// Whether the line has a placeholder, whose value could pair the backticks differently.
    may_shift: bool,
}

impl CodeSpans<'_> {
    /// Whether the `!` at `at`, which a backtick follows, is sure to be skipped.
    fn hide(&mut self, at: usize) -> bool {
        let from = std::mem::replace(&mut self.next, at);
        for (index, byte) in (from..).zip(&self.text.as_bytes()[from..at]) {
            match byte {
                b'\n' => (self.open, self.may_shift) = (None, false),
                b'$' => self.may_shift = true,
                b'`' if self.open.is_some_and(|open| open + 1 < index) => self.open = None,
                b'`' => self.open = Some(index),
                _ => {}
            }
        }
        let is_plain = |open: usize| !self.text[..open].ends_with(['!', '`']);
        !self.may_shift && self.open.is_some_and(is_plain)
    }
}

/// What Claude Code puts in place of some text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placeholder {
    /// `$1`: the argument of that index, if the skill was called with so many.
    Position(u32),
    /// `$ARGUMENTS`, with or without an index, or a name from the field `arguments`.
    Argument,
    /// Such as `${CLAUDE_SKILL_DIR}`.
    Variable,
    /// Such as `${CLAUDE_PLUGIN_ROOT}`.
    PluginVariable,
}

/// Each placeholder in the body of the file `text`. `is_named` recognises the skill's arguments.
pub(crate) fn placeholders<'a>(
    text: &'a str,
    is_named: &'a dyn Fn(&str) -> bool,
) -> impl Iterator<Item = (Range<usize>, Placeholder)> + 'a {
    let from = start(text);
    memchr::memchr_iter(b'$', &text.as_bytes()[from..]).filter_map(move |at| {
        let (before, after) = (&text[..from + at], &text[from + at + 1..]);
        let (length, placeholder) = match after.strip_prefix('{') {
            Some(inside) => variable(inside)?,
            None if before.ends_with('\\') && !before.ends_with("\\\\") => return None,
            None => argument(before, after, is_named)?,
        };
        Some((before.len()..before.len() + 1 + length, placeholder))
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word).len()]
}

fn variable(inside: &str) -> Option<(usize, Placeholder)> {
    let name = Some(first_word(inside)).filter(|name| inside[name.len()..].starts_with('}'))?;
    let placeholder = (VARIABLES.contains(&name).then_some(Placeholder::Variable))
        .or(PLUGIN_VARIABLES.contains(&name).then_some(Placeholder::PluginVariable))?;
    Some((name.len() + "{}".len(), placeholder))
}

fn argument(
    before: &str,
    after: &str,
    is_named: &dyn Fn(&str) -> bool,
) -> Option<(usize, Placeholder)> {
    let word = first_word(after);
    let rest = &after[word.len()..];
    match word.parse() {
        Ok(index) => (!is_money(before, word, rest) && !is_awk_field(before, rest))
            .then_some((word.len(), Placeholder::Position(index))),
        Err(_) if word.starts_with("ARGUMENTS") => Some(("ARGUMENTS".len(), Placeholder::Argument)),
        Err(_) => (is_named(word) && !rest.starts_with('['))
            .then_some((word.len(), Placeholder::Argument)),
    }
}

/// The amounts that it leaves alone: `$1.50`, `$1,000`, `$05` and `US$1`.
fn is_money(before: &str, digits: &str, rest: &str) -> bool {
    let digits_after = |mark| {
        let rest = rest.strip_prefix(mark).unwrap_or_default();
        rest.bytes().take_while(u8::is_ascii_digit).count()
    };
    let currency = &before[before.trim_end_matches(is_word).len()..];
    (digits.len() > 1 && digits.starts_with('0'))
        || digits_after('.') > 0
        || digits_after(',') == 3
        || (matches!(currency.len(), 1 | 2) && currency.bytes().all(|it| it.is_ascii_uppercase()))
}

/// The only awk program that it leaves alone prints fields: `awk -F: '{print $1, $2}'`.
fn is_awk_field(before: &str, rest: &str) -> bool {
    let in_list = |c: char| c.is_ascii_digit() || matches!(c, '$' | ',' | ' ');
    let rest = &rest[..rest.floor_char_boundary(AWK_BYTES)];
    let program = last_bytes(before, AWK_BYTES).trim_end_matches(in_list).strip_suffix("print");
    let call = program.and_then(|program| program.trim_end_matches(' ').strip_suffix(" '{"));
    let Some(call) = call.filter(|_| rest.trim_start_matches(in_list).starts_with("}'")) else {
        return false;
    };
    let is_awk = |call: &str| {
        let call = call.trim_end_matches(' ');
        matches!(&call[call.trim_end_matches(is_word).len()..], "awk" | "gawk" | "mawk" | "nawk")
    };
    let is_one_word = |text: &str| text.starts_with(['\'', '"']) || !text.contains(' ');
    is_awk(call)
        || (call.rsplit_once(" -F"))
            .is_some_and(|(call, separator)| is_awk(call) && is_one_word(separator.trim()))
}
