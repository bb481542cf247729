//! OpenAI Codex. It reads three fields with serde_yaml. After a parse error, it quotes prose values
//! and retries once.

use super::Model;
use super::parts::{At, Dialect, Fault, Fence, Loader, Syntax, Unit};
use crate::base::limits::NAME_CHARS;
use crate::document::yaml::{Node, Schema, Style, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "0.177.3", evidence: Evidence::Run, load };

const FENCES: Syntax = Syntax { open: Fence::Trimmed, close: Fence::Trimmed, ..Syntax::STRICT };
/// Codex allows duplicates of the keys that it does not read.
const SERDE_YAML: Dialect = Dialect { repeated_keys: true, ..Dialect::LIBYAML };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    if loader.links_to(crate::Kind::File).any(crate::is_skill_md) {
        loader.reject(At::MainFile, "passes over a `SKILL.md` that is a link");
    }
    loader.skips_dot_folders();
    loader.exact_file_name()?;
    loader.strict_utf8()?;
    let front = loader.split(FENCES)?.front;
    let fields = loader.parse(SERDE_YAML, front.clone()).and_then(typed).or_else(|fault| {
        let again = |text| SERDE_YAML.parse(&repaired(text)).and_then(typed).ok();
        loader.text_to_repair(front).and_then(again).ok_or(fault)
    });
    let fields = fields.map_or_else(|fault| loader.cannot_parse(&fault), Some)?;
    loader.hold(&fields);

    let name = loader
        .optional_text(&fields, "name", Schema::TextOrNull)
        .filter(|name| !name.trim().is_empty());
    if let Some(name) = name.or(loader.folder()) {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        loader.limit(Verdict::Rejects, "name", &name, NAME_CHARS, Unit::CodePoints);
    }
    let description = loader.required_text(&fields, "description", Schema::TextOrNull)?;
    loader.compare_description(
        description,
        "it takes an indented `---` for the closing fence, or repairs the value wrongly",
    );
    for path in loader.skill.outline.paths().filter(|path| path.ends_with("/SKILL.md")) {
        loader.add_reason(
            Verdict::Loads,
            At::File(path),
            "loads this file as another skill".into(),
        );
    }
    Some(())
}

/// The frontmatter has to fit a struct: `name`, `description` and `metadata.short-description`.
fn typed(fields: Node) -> Result<Node, Fault> {
    fits(&fields, &["name", "description"], "the frontmatter")?;
    fits_once(&fields, "metadata")?;
    if let Some(metadata) = fields.get("metadata") {
        fits(metadata, &["short-description"], "`metadata`")?;
    }
    Ok(fields)
}

fn fits(node: &Node, text_keys: &[&str], what: &str) -> Result<(), Fault> {
    let fault = |node: &Node, cause| Err(Fault { at: node.span.start, cause });
    if node.map().is_none() && !(node.style == Style::Plain && node.scalar() == Some("")) {
        return fault(node, format!("{what} must be a map"));
    }
    if let Some((key, _)) =
        node.map().unwrap_or_default().iter().find(|(key, _)| key.scalar().is_none())
    {
        return fault(key, "a key must be text".into());
    }
    for key in text_keys {
        fits_once(node, key)?;
        if let Some(value) =
            node.get(key).filter(|value| matches!(value.type_of(), Type::List | Type::Map))
        {
            return fault(
                value,
                format!("`{key}` must be text, and is {}", value.type_of().phrase()),
            );
        }
    }
    Ok(())
}

fn fits_once(node: &Node, name: &str) -> Result<(), Fault> {
    let mut uses =
        node.map().unwrap_or_default().iter().filter(|(key, _)| key.scalar() == Some(name));
    uses.nth(1).map_or(Ok(()), |(key, _)| {
        Err(Fault { at: key.span.start, cause: format!("the key `{name}` is given twice") })
    })
}

/// Quotes each one-line value that looks like prose, at any depth, but not inside a block scalar.
fn repaired(front: &str) -> String {
    let mut block_under = None;
    let repair = |line: &str| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_under = block_under.filter(|&parent| indent > parent || line.trim().is_empty());
        let entry = line.split_once(':').filter(|(key, rest)| {
            block_under.is_none() && !key.trim().is_empty() && rest.starts_with(char::is_whitespace)
        });
        let Some((key, rest)) = entry else { return format!("{line}\n") };
        let comment =
            rest.match_indices('#').find(|&(at, _)| rest[..at].ends_with(char::is_whitespace));
        let value = rest[..comment.map_or(rest.len(), |(at, _)| at)].trim();
        if value.starts_with(['|', '>']) {
            block_under = Some(indent);
        }
        if is_prose(value) {
            format!("{key}: '{}'\n", value.replace('\'', "''"))
        } else {
            format!("{line}\n")
        }
    };
    front.lines().map(repair).collect()
}

fn is_prose(value: &str) -> bool {
    let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    match value.chars().next() {
        None | Some('|' | '>' | '"' | '\'') => false,
        Some('[' | '{' | '@' | '`') => has_colon || Dialect::LIBYAML.parse(value).is_err(),
        Some(_) => has_colon,
    }
}
