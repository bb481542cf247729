//! plexusone's multi-agent-spec. What its Go loader refuses is rejected. The loader never applies the
//! JSON Schema or follows a path, so what fails only those is a warning.

use super::Model;
use super::parts::{At, Dialect, Fence, Syntax, Trial};
use crate::text::{lines, quoted};
use crate::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "e730b4e", evidence: Evidence::Source, load };

const FENCES: Syntax = Syntax { open: Fence::Trimmed, close: Fence::Trimmed, ..Syntax::STRICT };
const TEXTS: [&str; 4] = ["name", "description", "model", "instructions"];
const PATH_LISTS: [&str; 3] = ["scripts", "references", "assets"];
const OTHER_LISTS: [&str; 3] = ["triggers", "dependencies", "tools"];
const MODELS: [&str; 3] = ["haiku", "sonnet", "opus"];
const LINE_BYTES: usize = 64 * 1024;

fn load(trial: &mut Trial<'_>) -> Option<()> {
    trial.exact_file_name()?;
    if trial.text().len() >= LINE_BYTES
        && let Some(line) = lines(trial.text()).find(|line| line.text.len() >= LINE_BYTES)
    {
        trial.reject(At::Span(line.start..line.start), "cannot read a line of 64 KiB or more");
    }
    let split = trial.split(FENCES)?;
    let fields = trial.fields(Dialect::LIBYAML, split.front)?;
    if !matches!(fields.type_of(), Type::Map | Type::Null) {
        return trial.give_up(At::Span(fields.span), "requires the frontmatter to be a map");
    }
    let [name, description, model, _] =
        TEXTS.map(|key| trial.optional_text(&fields, key, Schema::TextOrNull));
    for key in PATH_LISTS.iter().chain(&OTHER_LISTS) {
        check_list(trial, key, fields.get(key));
    }
    if fields.get("name").is_none_or(|node| name.is_none() && node.scalar().is_some()) {
        trial.warn(At::Value("name"), "goes by the folder, but its schema requires a `name`");
    }
    if let Some(model) = model.filter(|model| !MODELS.contains(model)) {
        trial.warn(
            At::Value("model"),
            format!("has only `haiku`, `sonnet` and `opus` in its schema, not {}", quoted(model)),
        );
    }
    for key in fields.keys().filter(|key| {
        ![&TEXTS[..], &PATH_LISTS, &OTHER_LISTS].iter().any(|known| known.contains(key))
    }) {
        trial.warn(
            At::Key(key),
            format!("ignores {}, which its schema does not allow", quoted(key)),
        );
    }
    if trial.verdict() != Verdict::Rejects {
        trial.holds_description(
            description.unwrap_or_default(),
            "it takes an indented `---` for the closing fence",
        );
    }
    Some(())
}

fn check_list(trial: &mut Trial<'_>, key: &str, list: Option<&Node>) -> Option<()> {
    let list = list.filter(|list| list.type_of() != Type::Null)?;
    for item in list.list().or_else(|| trial.wrong_type(key, "a list", list.type_of()))? {
        let at = At::Span(item.span.clone());
        match item.scalar() {
            None => trial.reject(at, format!("requires each item of `{key}` to be text")),
            Some(path) if PATH_LISTS.contains(&key) && !exists(trial, key, path) => {
                trial.warn(
                    at,
                    format!("lists {} in `{key}`, and the skill has no such file", quoted(path)),
                );
            }
            Some(_) => {}
        }
    }
    Some(())
}

/// A path is relative to the skill or to the folder that its list is named for, and may be a folder.
fn exists(trial: &Trial<'_>, list: &str, path: &str) -> bool {
    let path = crate::path::nfc(path.trim_start_matches("./").trim_end_matches('/'));
    trial.has_path(&path) || trial.has_path(&format!("{list}/{path}"))
}
