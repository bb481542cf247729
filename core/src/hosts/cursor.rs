//! Cursor. Its documentation gives requirements but not what happens when one is broken. So a
//! violation is a warning, unless the description would be lost in any case.

use super::Model;
use super::parts::{At, Loader, is_loose_kebab};
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model =
    Model { version: "documentation of 2026-12", evidence: Evidence::Docs, load };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    let document = loader.document;
    if document.source.path != crate::SKILL_MD {
        loader.warn(At::MainFile, "documents the file as `SKILL.md`");
    }
    if let Some((_, error)) = document.frontmatter.all_errors().next() {
        loader.warn(
            At::Span(error.at..error.at),
            "documents the frontmatter as YAML, and this is not valid",
        );
    }
    match document.field_text("name") {
        Some(name) if is_loose_kebab(name) => loader.name_equals_folder(Verdict::Warns, name),
        Some(_) => loader.warn(At::Value("name"), "documents only a-z, 0-9 and hyphens in a name"),
        None => loader.warn(At::Value("name"), "documents `name` as required"),
    }
    loader.compare_description(
        document.field_text("description").unwrap_or_default(),
        "it is not text",
    );
    Some(())
}
