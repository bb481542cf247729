//! plexusone's multi-agent-spec. Whatever its Go loader refuses is a rejection. The loader never
//! applies the JSON Schema or checks paths, so those problems are only warnings.

use super::Model;
use super::parts::{At, Dialect, Fence, Loader, Syntax};
use crate::base::message::quoted;
use crate::base::text::lines;
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "e730b4e", evidence: Evidence::Source, load };

const FENCES: Syntax = Syntax { open: Fence::Trimmed, close: Fence::Trimmed, ..Syntax::STRICT };
const TEXTS: [&str; 4] = ["name", "description", "model", "instructions"];
const PATH_LISTS: [&str; 3] = ["scripts", "references", "assets"];
const OTHER_LISTS: [&str; 3] = ["triggers", "dependencies", "tools"];
const MODELS: [&str; 3] = ["haiku", "sonnet", "opus"];
const LINE_BYTES: usize = 64 * 1024;

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.exact_file_name()?;
    if loader.text().len() >= LINE_BYTES
        && let Some(line) = lines(loader.text()).find(|line| line.text.len() >= LINE_BYTES)
    {
        loader.reject(At::Span(line.start..line.start), "cannot read a line of 64 KiB or more");
    }
    let split = loader.split(FENCES)?;
    let fields = loader.fields(Dialect::LIBYAML, split.front)?;
    if !matches!(fields.type_of(), Type::Map | Type::Null) {
        return loader.give_up(At::Span(fields.span), "requires the frontmatter to be a map");
    }
    let [name, description, model, _] =
        TEXTS.map(|key| loader.optional_text(&fields, key, Schema::TextOrNull));
    for key in PATH_LISTS.iter().chain(&OTHER_LISTS) {
        check_list(loader, key, fields.get(key));
    }
    if fields.get("name").is_none_or(|node| name.is_none() && node.scalar().is_some()) {
        loader.warn(At::Value("name"), "goes by the folder, but its schema requires a `name`");
    }
    if let Some(model) = model.filter(|model| !MODELS.contains(model)) {
        loader.warn(
            At::Value("model"),
            format!("has only `haiku`, `sonnet` and `opus` in its schema, not {}", quoted(model)),
        );
    }
    for key in fields.keys().filter(|key| {
        ![&TEXTS[..], &PATH_LISTS, &OTHER_LISTS].iter().any(|known| known.contains(key))
    }) {
        loader.warn(
            At::Key(key),
            format!("ignores {}, which its schema does not allow", quoted(key)),
        );
    }
    if loader.verdict() != Verdict::Rejects {
        loader.compare_description(
            description.unwrap_or_default(),
            "it takes an indented `---` for the closing fence",
        );
    }
    Some(())
}

fn check_list(loader: &mut Loader<'_>, key: &str, list: Option<&Node>) -> Option<()> {
    let list = list.filter(|list| list.type_of() != Type::Null)?;
    for item in list.list().or_else(|| loader.wrong_type(key, "a list", list.type_of()))? {
        let at = At::Span(item.span.clone());
        match item.scalar() {
            None => loader.reject(at, format!("requires each item of `{key}` to be text")),
            Some(path) if PATH_LISTS.contains(&key) && !exists(loader, key, path) => {
                loader.warn(
                    at,
                    format!("lists {} in `{key}`, and the skill has no such file", quoted(path)),
                );
            }
            Some(_) => {}
        }
    }
    Some(())
}

/// Whether a listed file or folder exists, relative to the skill or to the folder named after the
/// list.
fn exists(loader: &Loader<'_>, list: &str, path: &str) -> bool {
    let path = crate::base::path::nfc(path.trim_start_matches("./").trim_end_matches('/'));
    loader.has_path(&path) || loader.has_path(&format!("{list}/{path}"))
}
