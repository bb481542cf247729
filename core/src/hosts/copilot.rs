//! GitHub Copilot CLI. It repairs nothing, and is strict about the type of each field that it knows.

use super::Model;
use super::parts::{At, Dialect, Fence, Loader, Syntax, Unit, without_last_newline};
use crate::base::limits::{DESCRIPTION_CHARS, NAME_CHARS};
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict::Rejects};

pub(super) const MODEL: Model = Model { version: "1.0.102", evidence: Evidence::Run, load };

const FENCES: Syntax =
    Syntax { skips_bom: true, open: Fence::Padded, close: Fence::Padded, ..Syntax::STRICT };
const SCHEMA: Schema = Schema::SerdeYaml;

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.skips_dot_folders();
    loader.exact_file_name()?;
    loader.main_file_limit(1 << 20);
    let front = loader.split(FENCES)?.front;
    let fields = loader.fields(Dialect::LIBYAML, front.clone())?;
    loader.hold(&fields);
    if !matches!(fields.type_of(), Type::Map | Type::Null) {
        return loader.give_up(At::Span(fields.span), "requires the frontmatter to be a map");
    }
    if let Some(number) =
        fields.descendants().find(|node| is_too_large(node) || node.contradicts_tag())
    {
        loader.reject(At::Span(number.span.clone()), "cannot read this as a number of 64 bits");
    }
    let mut typed = |key, wanted: Type, phrase| match fields.get(key)? {
        value if value.type_in(SCHEMA) == wanted => Some(value),
        value if value.type_in(SCHEMA) == Type::Null && key == "argument-hint" => None,
        value => loader.wrong_type(key, phrase, value.type_in(SCHEMA)),
    };
    let name = typed("name", Type::Text, "text").and_then(Node::scalar);
    let description = typed("description", Type::Text, "text");
    typed("argument-hint", Type::Text, "text");
    typed("user-invocable", Type::Boolean, "`true` or `false`");
    typed("disable-model-invocation", Type::Boolean, "`true` or `false`");
    if let Some(tools) = fields.get("allowed-tools") {
        let items = tools.list().unwrap_or(std::slice::from_ref(tools));
        if let Some(item) = items.iter().find(|item| item.type_in(SCHEMA) != Type::Text) {
            let message = format!(
                "requires `allowed-tools` to be text or a list of texts, and finds {}",
                item.type_in(SCHEMA).phrase()
            );
            loader.reject(At::Value("allowed-tools"), message);
        }
    }
    if let Some(name) =
        name.map(str::trim).or(loader.folder().filter(|_| fields.get("name").is_none()))
    {
        loader.limit(Rejects, "name", name, NAME_CHARS, Unit::Utf16);
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.: -".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_allowed) {
            let message = "requires a name that starts with an ASCII letter or digit, and has only those, spaces and `_.:-`";
            loader.reject(At::Value("name"), message);
        }
    }
    let description =
        description.map_or("", |node| without_last_newline(node, &loader.text()[..front.end]));
    loader.limit(Rejects, "description", description, DESCRIPTION_CHARS, Unit::Utf16);
    if loader.verdict() != Rejects {
        loader.compare_description(description, "it finds the fences elsewhere");
    }
    Some(())
}

fn is_too_large(node: &Node) -> bool {
    let digits = node.scalar().filter(|_| node.type_in(SCHEMA) == Type::Number).unwrap_or_default();
    digits.parse::<u128>().is_ok_and(|number| number > u64::MAX.into())
}
