//! Magec, which takes a skill as an upload and parses it with Google's ADK for Go.

use super::Model;
use super::parts::{At, Dialect, Loader, Syntax, Unit};
use crate::base::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::base::message::quoted;
use crate::base::name::is_kebab;
use crate::document::SPEC_KEYS;
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, SKILL_MD, Verdict};

pub(super) const MODEL: Model =
    Model { version: "fb50437, with ADK 0a51e15", evidence: Evidence::Source, load };

/// ADK rejects leading white space, but Magec then trims it and retries.
const FENCES: Syntax = Syntax { skips_leading_space: true, ..Syntax::STRICT };
const FOLDERS: [&str; 3] = ["references/", "assets/", "scripts/"];
const READABLE_BYTES: u64 = 10 << 20;

fn load(loader: &mut Loader<'_>) -> Option<()> {
    let has_resources = check_files(loader);
    let split = loader.split(FENCES)?;
    if split.rest.is_empty() {
        loader.reject(
            At::Span(split.front.end..split.rest.start),
            "requires a line end after the closing `---`",
        );
    }
    let fields = loader.fields(Dialect::LIBYAML, split.front)?;
    if has_resources {
        // The second, lenient parse is not used when a resource is read.
        let problem = "loads the instructions, and then fails to read any other file, because of";
        if FENCES.start(loader.text()) > 0 {
            loader.warn(At::Span(0..0), format!("{problem} the white space before `---`"));
        }
        for key in fields.keys().filter(|key| !SPEC_KEYS.contains(key)) {
            loader.warn(At::Key(key), format!("{problem} the key {}", quoted(key)));
        }
    }
    if let Some(name) = loader.required_text(&fields, "name", Schema::TextOrNull) {
        loader.limit(Verdict::Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
        if !is_kebab(name) {
            loader.reject(
                At::Value("name"),
                "requires a name of a-z and 0-9, with single hyphens between them",
            );
        }
    }
    loader.optional_text(&fields, "license", Schema::TextOrNull);
    if let Some(text) = loader.optional_text(&fields, "compatibility", Schema::TextOrNull) {
        limit(loader, "compatibility", text, COMPATIBILITY_CHARS);
    }
    check_collections(loader, &fields);
    let description = loader.required_text(&fields, "description", Schema::TextOrNull)?;
    limit(loader, "description", description, DESCRIPTION_CHARS);
    loader.compare_description(description, "it finds the fences elsewhere");
    Some(())
}

/// Checks the file layout, and returns whether the skill has any resources.
fn check_files(loader: &mut Loader<'_>) -> bool {
    let is_resource = |path: &str| FOLDERS.iter().any(|folder| path.starts_with(folder));
    for path in loader.all_paths().filter(|&path| path != SKILL_MD) {
        if path.contains("..") {
            loader.warn(
                At::File(path),
                format!("silently drops {}, because its path holds `..`", quoted(path)),
            );
        } else if !is_resource(path) {
            let message = format!(
                "allows only `SKILL.md`, `references/`, `assets/` and `scripts/`, not {}",
                quoted(path)
            );
            loader.reject(At::File(path), message);
        }
    }
    for file in loader.skill.outline.files.iter().filter(|file| file.size > READABLE_BYTES) {
        loader.warn(
            At::File(file.path.as_str()),
            "accepts this file, and cannot read it because it is over 10 MiB",
        );
    }
    loader.skill.outline.paths().any(is_resource)
}

/// Older versions of ADK count bytes and newer ones characters. Magec's version is unknown.
fn limit(loader: &mut Loader<'_>, key: &str, text: &str, most: usize) {
    if !loader.limit(Verdict::Rejects, key, text, most, Unit::CodePoints)
        && Unit::Bytes.count(text) > most
    {
        let message = format!(
            "may refuse `{key}`: it has {} bytes, and some versions of ADK allow {most}",
            text.len()
        );
        loader.warn(At::Value(key), message);
    }
}

fn check_collections(loader: &mut Loader<'_>, fields: &Node) {
    if let Some(metadata) = fields.get("metadata").filter(|node| node.type_of() != Type::Null)
        && !metadata.map().is_some_and(|pairs| {
            pairs.iter().all(|(key, value)| key.scalar().and(value.scalar()).is_some())
        })
    {
        loader.reject(
            At::Value("metadata"),
            "requires `metadata` to be a map with no list or map inside it",
        );
    }
    let Some(tools) = fields.get("allowed-tools") else { return };
    let is_fine = match tools.scalar() {
        Some(text) => is_balanced(text),
        None => tools.list().is_some_and(|items| items.iter().all(|item| item.scalar().is_some())),
    };
    if !is_fine {
        loader.reject(
            At::Value("allowed-tools"),
            "requires `allowed-tools` to be a list of texts, or a text whose parentheses balance",
        );
    }
}

fn is_balanced(text: &str) -> bool {
    let step = |depth: usize, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    text.bytes().try_fold(0, step) == Some(0)
}
