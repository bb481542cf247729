//! Claude Code. It rarely refuses a skill: when it cannot read the frontmatter, it loads the skill
//! without any of its fields.

use std::ops::Range;

use super::Model;
use super::parts::{At, Dialect, Fault, Fence, Loader, Syntax, key_and_value, printed};
use crate::Evidence;
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::text::{BLANK, find_dashes, lines, sum_bytes};
use crate::document::yaml::{self, DeviationKind, Node, Style};

pub(super) const MODEL: Model = Model { version: "2.1.358", evidence: Evidence::Run, load };

const FENCES: Syntax = Syntax { skips_bom: true, open: Fence::Padded, ..Syntax::STRICT };
const BUN_YAML: Dialect = Dialect {
    deviations: &[
        DeviationKind::OutdentedBracket,
        DeviationKind::OutdentedBrackets,
        DeviationKind::SurrogatePair,
    ],
    repeated_keys: true,
    ..Dialect::NPM_YAML
};

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.exact_file_name()?;
    loader.main_file_limit(1_000_000);
    if loader
        .folder()
        .or(loader.document.field_text("name"))
        .is_some_and(|name| name.eq_ignore_ascii_case("synced"))
    {
        loader.reject(At::Value("name"), "keeps the folder `synced` for itself");
    }
    let text = loader.text();
    let front = frontmatter(text);
    let fields = match &front {
        Some(front) => read(loader, front.clone()),
        None => {
            let (span, cause) = loader.fence_fault(FENCES);
            Err(Fault { at: span.start, cause: cause.into() })
        }
    };
    if let Ok(fields) = &fields {
        loader.hold(fields);
    }
    let fallback = || first_line(&text[front.as_ref().map_or(0, |front| front.end + 3)..]);
    let cut = front.as_ref().and_then(|front| loader.cut_short(front.end));
    match (fields.map(|fields| fields.get("description").and_then(printed)), cut) {
        (Ok(Some(description)), None) => {
            loader.compare_description(
                &without_invisibles(&description),
                "it rewrites numbers, invisible characters and values that it repairs",
            );
        }
        (Ok(Some(description)), Some(cut)) => {
            loader.compare_description(&without_invisibles(&description), &cut.cause)
        }
        (Ok(None), None) => loader.compare_description(fallback(), "it is not text"),
        (_, Some(fault)) | (Err(fault), None) if !loader.is_as_written(fallback()) => {
            loader.drops_fields(&fault)
        }
        _ => {}
    }
    Some(())
}

/// The frontmatter's range. Claude Code ends it at the next `---`, even in the middle of a line.
pub(crate) fn frontmatter(text: &str) -> Option<Range<usize>> {
    let after = text[FENCES.start(text)..].strip_prefix("---")?;
    let space = &after[..after.len() - after.trim_start().len()];
    let start = text.len() - after.len() + space.rfind('\n')? + 1;
    Some(start..start + find_dashes(&text[start..])?)
}

fn read(loader: &Loader<'_>, front: Range<usize>) -> Result<Node, Fault> {
    let repair = |fault| parse_with_repairs(&loader.text()[front.clone()]).ok_or(fault);
    loader.parse(BUN_YAML, front.clone()).or_else(repair)
}

/// Parses as Claude Code does. After a parse error, it quotes values and replaces tabs. That misses
/// CRLF lines, so it then retries with LF, unless quoting could change a value's meaning.
pub(crate) fn parse_with_repairs(text: &str) -> Option<Node> {
    if text.len() > FRONTMATTER_BYTES {
        return None;
    }
    let parse = |text: &str| BUN_YAML.parse(&as_bun_reads(text)).ok();
    let with_lf = || {
        let text = text.replace("\r\n", "\n");
        let is_safe =
            !text.split('\n').filter_map(needs_quotes).any(|(_, value)| may_be_yaml(value));
        parse(&repaired(&text)).filter(|_| is_safe)
    };
    parse(text).or_else(|| parse(&repaired(text))).or_else(with_lf)
}

/// Whether Claude Code may parse `text` although it is too large or too deep for us.
pub(crate) fn is_past_limits(text: &str) -> bool {
    let is_past = |text: &str| yaml::parse(text, 0..text.len()).is_err_and(|it| it.kind.is_limit());
    text.len() > FRONTMATTER_BYTES || is_past(text) || is_past(&repaired(&text.replace('\r', "")))
}

/// Rewrites two things that Bun's parser accepts into standard YAML: a value that starts with a
/// comma, and a tabs-only line that ends a block scalar.
fn as_bun_reads(text: &str) -> String {
    let mut lines = text.split_inclusive('\n').peekable();
    let mut standard = String::new();
    while let Some(line) = lines.next() {
        let is_last_of_entry = lines.peek().is_none_or(|next| !next.starts_with(BLANK));
        match key_and_value(line.trim_end(), |c| !c.is_whitespace() && c != ':') {
            Some((key, value)) if value.starts_with(',') && !value.contains(": ") => {
                let value = value.split(" #").next().unwrap_or_default();
                standard += &format!("{key}: '{}'\n", value.replace('\'', "''"));
            }
            _ if line.trim().is_empty() && is_last_of_entry => standard += "\n",
            _ => standard += line,
        }
    }
    standard
}

fn repaired(text: &str) -> String {
    let repair = |line: &str| match needs_quotes(line) {
        Some((key, value)) => format!("{key}: '{}'\n", value.replace('\'', "''")),
        None => {
            let rest = line.trim_start_matches('\t');
            format!("{}{rest}\n", "  ".repeat(line.len() - rest.len()))
        }
    };
    text.split('\n').map(repair).collect()
}

fn needs_quotes(line: &str) -> Option<(&str, &str)> {
    let (key, value) = key_and_value(line, |c| c.is_ascii_alphabetic() || "_-".contains(c))?;
    let is_spaced = line[key.len()..].starts_with(':') && line[key.len() + 1..].starts_with(BLANK);
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    let is_quoted =
        ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let stands_alone = || {
        let style =
            BUN_YAML.parse(value).ok().filter(|node| node.map().is_none()).map(|node| node.style);
        matches!(style, Some(Style::Flow | Style::SingleQuoted | Style::DoubleQuoted))
    };
    (is_spaced && !line.contains('\r') && is_special && !is_quoted && !stands_alone())
        .then_some((key, value))
}

/// Whether a value may be meant as a comment, a block, an open bracket, an anchor, an alias or a tag.
fn may_be_yaml(value: &str) -> bool {
    let word = value.split(BLANK).next().unwrap_or_default();
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-!".contains(c));
    value.contains(" #")
        || value.starts_with(['#', '|', '>'])
        || value.starts_with(['"', '\'']) && !value[1..].trim_end().ends_with(&value[..1])
        || value.starts_with('[') && !value.trim_end().ends_with(']')
        || value.starts_with('{') && (!value.contains('}') || BUN_YAML.parse(value).is_ok())
        || word != "*" && word.strip_prefix(['&', '*', '!']).is_some_and(is_name)
}

/// Replaces each run of control, format and private-use characters with a space, except those that
/// emoji and non-Latin scripts need.
pub(crate) fn without_invisibles(text: &str) -> String {
    if sum_bytes(text, |byte| u8::from(!matches!(byte, b' '..=b'~'))) == 0 {
        return text.into();
    }
    let (mut previous, mut in_run) = (' ', false);
    let show = |c: char| {
        let hides = match c {
            '\u{200c}' | '\u{200d}' | '\u{e0020}'..='\u{e007f}' => previous < '\u{600}',
            '\u{fe0e}' | '\u{fe0f}' => previous.is_ascii_alphabetic() || previous == ' ',
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{2800}' | '\u{3164}'
            | '\u{feff}' | '\u{ffa0}' => true,
            '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{e000}'..='\u{f8ff}' => true,
            _ => c.is_control(),
        };
        previous = c;
        let continues = std::mem::replace(&mut in_run, hides);
        if hides { (!continues).then_some(' ') } else { Some(c) }
    };
    text.chars().filter_map(show).collect()
}

/// The body's first line, which Claude Code uses when there is no description. It truncates a long
/// line, which then never matches, so this returns an empty string.
fn first_line(body: &str) -> &str {
    let line =
        lines(body).map(|line| line.text.trim()).find(|line| !line.is_empty()).unwrap_or_default();
    Some(line.trim_start_matches('#'))
        .filter(|line| line.chars().count() <= 100)
        .unwrap_or_default()
}
