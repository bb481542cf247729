//! The pi coding agent. A malformed name or an overlong description gets a warning, but still
//! loads.

use super::Model;
use super::parts::{At, Dialect, Fence, Loader, Syntax, Unit};
use crate::base::limits::{DESCRIPTION_CHARS, NAME_CHARS};
use crate::base::name::is_kebab;
use crate::base::text::lines;
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "1.10.0", evidence: Evidence::Run, load };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    let fields = read(loader, true)?;
    loader.hold(&fields);
    let name =
        fields.get("name").filter(|name| name.type_of() == Type::Text).and_then(Node::scalar);
    check(loader, &fields, name.filter(|name| !name.is_empty()))
}

pub(super) fn read(loader: &mut Loader<'_>, skips_bom: bool) -> Option<Node> {
    loader.skips_dot_folders();
    loader.exact_file_name()?;
    let syntax = Syntax { skips_bom, open: Fence::Prefix, close: Fence::Prefix, ..Syntax::STRICT };
    let text = loader.text();
    let start = syntax.start(text);
    // pi also ends a line at a lone CR, and skips the one character after the opening `---` as if
    // it were a newline.
    let close = lines(&text[start..]).skip(1).find(|line| line.text.starts_with("---"));
    let Some(close) = close.filter(|_| text[start..].starts_with("---")) else {
        return loader.misses_fences(syntax);
    };
    let end = start + close.start;
    loader.fields(Dialect::NPM_YAML, text.ceil_char_boundary(start + 4).min(end)..end)
}

/// Validates the fields. Without a `name`, pi uses the folder's name.
pub(super) fn check(loader: &mut Loader<'_>, fields: &Node, name: Option<&str>) -> Option<()> {
    if let Some(name) = name.or(loader.folder()) {
        loader.limit(Verdict::Warns, "name", name, NAME_CHARS, Unit::Utf16);
        if !is_kebab(name) {
            loader.warn(
                At::Value("name"),
                "expects a name of a-z and 0-9, with single hyphens between them",
            );
        }
    }
    let description = loader.required_text(fields, "description", Schema::Core)?;
    loader.limit(Verdict::Warns, "description", description, DESCRIPTION_CHARS, Unit::Utf16);
    loader.compare_description(description, "it takes the start of the file for a fence");

    const MANUAL: &str = "disable-model-invocation";
    let note = match fields.get(MANUAL)? {
        value if value.is_true() => "hides it from the model, so that only its command runs it",
        value if value.type_of() == Type::Boolean => return Some(()),
        _ => "ignores `disable-model-invocation`, which works only as `true` without quotes",
    };
    loader.add_reason(Verdict::Loads, At::Value(MANUAL), note.into());
    Some(())
}
