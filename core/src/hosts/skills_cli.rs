//! The npm package `skills`, which installs skills for other agents.

use super::Model;
use super::parts::{Dialect, Fence, Loader, Syntax};
use crate::document::yaml::{Node, Schema, Type};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model = Model { version: "1.7.0", evidence: Evidence::Run, load };

const FENCES: Syntax = Syntax { close: Fence::Prefix, may_be_empty: false, ..Syntax::STRICT };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    let fields = read(loader)?;
    let description = fields.get("description")?.scalar()?;
    let printable = description.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    loader.compare_description(&printable, "it removes control characters");
    if fields
        .get("metadata")
        .and_then(|metadata| metadata.get("internal"))
        .is_some_and(Node::is_true)
    {
        let message = "installs it only on request, because of `metadata.internal`";
        loader.add_reason(Verdict::Loads, super::parts::At::Key("metadata"), message.into());
    }
    Some(())
}

/// The skill's fields, or `None` if the skills CLI would not install it.
pub(super) fn read(loader: &mut Loader<'_>) -> Option<Node> {
    loader.exact_file_name()?;
    let split = loader.split(FENCES)?;
    let fields = loader.fields(Dialect::NPM_YAML, split.front)?;
    // The skills CLI accepts a value that is only white space.
    let is_text = |node: &Node| node.type_of() == Type::Text && node.scalar() != Some("");
    for key in ["name", "description"] {
        if !fields.get(key).is_some_and(is_text) {
            loader.required_text(&fields, key, Schema::Core);
        }
    }
    (loader.verdict() != Verdict::Rejects).then_some(fields)
}
