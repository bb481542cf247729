//! OpenCode. It parses with gray-matter. After a parse error, it turns each top-level value that
//! contains a colon into a block scalar and retries.

use super::Model;
use super::parts::{Dialect, Fault, Fence, Loader, Syntax, key_and_value};
use crate::base::text::BLANK;
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "1.19.5", evidence: Evidence::Run, load };

const FENCES: Syntax =
    Syntax { skips_bom: true, open: Fence::Padded, close: Fence::Prefix, ..Syntax::STRICT };
const REPAIRED_FENCES: Syntax =
    Syntax { close: Fence::Prefix, may_be_empty: false, ..Syntax::STRICT };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.exact_file_name()?;
    let text = loader.text();
    let start = FENCES.start(text);
    // The opening fence may name a language. Without a closing one, the whole file is frontmatter.
    let opening = text[start..].split_once('\n').filter(|(line, _)| {
        matches!(line.strip_prefix("---").map(str::trim_ascii), Some("" | "yaml"))
    });
    let Some((line, _)) = opening else { return loader.misses_fences(FENCES) };
    let from = start + line.len();
    let mut starts = memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(|at| from + at + 1);
    let front = from + 1..starts.find(|&at| text[at..].starts_with("---")).unwrap_or(text.len());

    let fields = loader.parse(Dialect::JS_YAML, front.clone()).or_else(|fault| {
        let again = || parse_leniently(&repaired(&text[REPAIRED_FENCES.split(text)?.front])).ok();
        loader
            .text_to_repair(front)
            .and_then(|front| parse_leniently(front).ok().or_else(again))
            .ok_or(fault)
    });
    let fields = match fields {
        Ok(fields) => fields,
        Err(_) if FENCES.split(text).is_none() => return loader.misses_fences(FENCES),
        Err(fault) => return loader.cannot_parse(&fault),
    };
    loader.hold(&fields);
    for key in ["name", "description"] {
        match fields.get(key).map(|value| value.type_in(Schema::JsYaml3)) {
            Some(Type::Text) => {}
            Some(found) => loader.wrong_type(key, "text", found).unwrap_or(()),
            None if key == "name" => loader.lacks(key).unwrap_or(()),
            None => {}
        }
    }
    if loader.verdict() != Verdict::Rejects {
        let description = fields.get("description").and_then(Node::scalar).unwrap_or_default();
        loader.compare_description(
            description,
            "it repairs the frontmatter, and gets this value wrong",
        );
    }
    Some(())
}

/// js-yaml 3 reads some lines that other parsers refuse.
fn parse_leniently(front: &str) -> Result<Node, Fault> {
    let mut awaits_value = false;
    let standard = front.split_inclusive('\n').map(|line| {
        let read = as_js_yaml_3_reads(line, awaits_value);
        let content = line.split(" #").next().unwrap_or(line).trim();
        if !content.is_empty() && !content.starts_with('#') {
            awaits_value = content.ends_with(':');
        }
        read
    });
    Dialect::JS_YAML.parse(front).or_else(|_| Dialect::JS_YAML.parse(&standard.collect::<String>()))
}

fn as_js_yaml_3_reads(line: &str, starts_value: bool) -> String {
    let rest = line.trim_start_matches(' ');
    let indent = &line[..line.len() - rest.len()];
    let content = rest.trim_start_matches(BLANK);
    let is_item = content.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_whitespace));
    match rest.split_once(": ") {
        // A list starts at the column of its first `-`, tabs included, so its next item falls short.
        _ if rest.starts_with('\t') && starts_value && is_item => {
            " ".repeat(line.len() - content.len()) + content
        }
        // Indentation stops counting at a tab.
        _ if rest.starts_with('\t') && !rest.trim().is_empty() => [indent, content].concat(),
        Some((_, value)) if value.starts_with('[') => line.replace(",,", ",~,"),
        Some((key, value)) if value.starts_with("? ") => {
            format!("{indent}{key}:\n{indent} {value}")
        }
        _ => line.into(),
    }
}

fn repaired(front: &str) -> String {
    let repair = |line: &str| match key_and_value(line, |c| c.is_ascii_alphanumeric() || c == '_') {
        Some((key, value))
            if value.contains(':')
                && !value.starts_with(['"', '\''])
                && !key.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            format!("{key}: |-\n  {}\n", value.trim())
        }
        _ => format!("{line}\n"),
    };
    front.lines().map(repair).collect()
}
