//! Gemini CLI. If parsing the YAML yields no name and description, it scans the lines for them.

use super::Model;
use super::parts::{Dialect, Fence, Loader, Syntax};
use crate::Evidence;
use crate::base::text::BLANK;
use crate::document::yaml::{Node, Schema, Type};

pub(super) const MODEL: Model = Model { version: "0.61.0", evidence: Evidence::Run, load };

const FENCES: Syntax = Syntax { close: Fence::Prefix, may_be_empty: false, ..Syntax::STRICT };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.skips_dot_folders();
    loader.exact_file_name()?;
    let split = loader.split(FENCES)?;
    let parsed = loader.parse(Dialect::JS_YAML, split.front.clone());
    let text_of = |fields: &Node, key| {
        fields
            .get(key)
            .filter(|value| value.type_in(Schema::JsYaml4) == Type::Text)?
            .scalar()
            .map(str::to_owned)
    };
    let by_yaml = parsed
        .as_ref()
        .ok()
        .and_then(|fields| text_of(fields, "name").and(text_of(fields, "description")));
    let description = match by_yaml {
        Some(description) => description,
        None => scan(loader, &loader.text()[split.front])?,
    };
    let why = match &parsed {
        Ok(_) => "`name` or `description` is not text, so it takes their lines as they are".into(),
        Err(fault) => format!(
            "it cannot parse the frontmatter ({}), so it takes the lines as they are",
            fault.cause
        ),
    };
    loader.compare_description(&description, &why);
    let rest = &loader.text()[split.rest];
    if !(rest.starts_with('\n') || rest.starts_with("\r\n") || rest.trim().is_empty()) {
        loader.loses_body();
    }
    Some(())
}

/// The last `description:` at any depth, with the indented lines that follow it.
fn scan(loader: &mut Loader<'_>, front: &str) -> Option<String> {
    let (mut has_name, mut description) = (false, None);
    let mut lines = front.lines().peekable();
    while let Some(line) = lines.next() {
        has_name |= line.trim_start().starts_with("name:");
        if let Some(first) = line.trim_start().strip_prefix("description:") {
            let continues = |line: &&str| {
                line.starts_with(BLANK)
                    && line.trim_start_matches(BLANK).starts_with(|c: char| !c.is_whitespace())
            };
            let more = std::iter::from_fn(|| lines.next_if(continues));
            description = Some([first].into_iter().chain(more).collect());
        }
    }
    if has_name {
        description.or_else(|| loader.lacks("description"))
    } else {
        loader.lacks("name")
    }
}
