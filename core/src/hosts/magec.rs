//! Magec, which takes a skill as an upload and parses it with Google's ADK for Go.

use super::Model;
use super::parts::{At, Dialect, Syntax, Trial, Unit};
use crate::document::SPEC_KEYS;
use crate::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::name::is_kebab;
use crate::text::quoted;
use crate::yaml::{Node, Schema, Type};
use crate::{Evidence, SKILL_MD, Verdict};

pub(super) const MODEL: Model =
    Model { version: "fb50437, with ADK 0a51e15", evidence: Evidence::Source, load };

/// ADK allows no white space first, and Magec then tries again without it.
const FENCES: Syntax = Syntax { skips_leading_space: true, ..Syntax::STRICT };
const FOLDERS: [&str; 3] = ["references/", "assets/", "scripts/"];
const READABLE_BYTES: u64 = 10 << 20;

fn load(trial: &mut Trial<'_>) -> Option<()> {
    let has_resources = check_files(trial);
    let split = trial.split(FENCES)?;
    if split.rest.is_empty() {
        trial.reject(
            At::Span(split.front.end..split.rest.start),
            "requires a line end after the closing `---`",
        );
    }
    let fields = trial.fields(Dialect::LIBYAML, split.front)?;
    if has_resources {
        // The second, lenient parse is not used when a resource is read.
        let trap = "loads the instructions, and then fails to read any other file, because of";
        if FENCES.start(trial.text()) > 0 {
            trial.warn(At::Span(0..0), format!("{trap} the white space before `---`"));
        }
        for key in fields.keys().filter(|key| !SPEC_KEYS.contains(key)) {
            trial.warn(At::Key(key), format!("{trap} the key {}", quoted(key)));
        }
    }
    if let Some(name) = trial.required_text(&fields, "name", Schema::TextOrNull) {
        trial.limit(Verdict::Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
        if !is_kebab(name) {
            trial.reject(
                At::Value("name"),
                "requires a name of a-z and 0-9, with single hyphens between them",
            );
        }
    }
    trial.optional_text(&fields, "license", Schema::TextOrNull);
    if let Some(text) = trial.optional_text(&fields, "compatibility", Schema::TextOrNull) {
        limit(trial, "compatibility", text, COMPATIBILITY_CHARS);
    }
    check_collections(trial, &fields);
    let description = trial.required_text(&fields, "description", Schema::TextOrNull)?;
    limit(trial, "description", description, DESCRIPTION_CHARS);
    trial.holds_description(description, "it finds the fences elsewhere");
    Some(())
}

/// Says whether there are any resources.
fn check_files(trial: &mut Trial<'_>) -> bool {
    let is_resource = |path: &str| FOLDERS.iter().any(|folder| path.starts_with(folder));
    for path in trial.all_paths().filter(|&path| path != SKILL_MD) {
        if path.contains("..") {
            trial.warn(
                At::File(path),
                format!("silently drops {}, because its path holds `..`", quoted(path)),
            );
        } else if !is_resource(path) {
            let message = format!(
                "allows only `SKILL.md`, `references/`, `assets/` and `scripts/`, not {}",
                quoted(path)
            );
            trial.reject(At::File(path), message);
        }
    }
    for file in trial.skill.outline.files.iter().filter(|file| file.size > READABLE_BYTES) {
        trial.warn(
            At::File(file.path.as_str()),
            "accepts this file, and cannot read it because it is over 10 MiB",
        );
    }
    trial.skill.outline.paths().any(is_resource)
}

/// ADK counted bytes, and later characters. Which of the two Magec has is not known.
fn limit(trial: &mut Trial<'_>, key: &str, text: &str, most: usize) {
    if !trial.limit(Verdict::Rejects, key, text, most, Unit::CodePoints)
        && Unit::Bytes.count(text) > most
    {
        let message = format!(
            "may refuse `{key}`: it has {} bytes, and some versions of ADK allow {most}",
            text.len()
        );
        trial.warn(At::Value(key), message);
    }
}

fn check_collections(trial: &mut Trial<'_>, fields: &Node) {
    if let Some(metadata) = fields.get("metadata").filter(|node| node.type_of() != Type::Null)
        && !metadata.map().is_some_and(|pairs| {
            pairs.iter().all(|(key, value)| key.scalar().and(value.scalar()).is_some())
        })
    {
        trial.reject(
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
        trial.reject(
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
