//! Maia. It installs with the skills CLI. Its own rules are known only from its documentation,
//! which gives no size limits.

use super::parts::{At, Loader, Unit};
use super::{Model, skills_cli};
use crate::base::limits::DESCRIPTION_CHARS;
use crate::base::message::quoted;
use crate::base::name::is_kebab;
use crate::{Evidence, Verdict::Rejects};

pub(super) const MODEL: Model = Model {
    version: "documentation of 2026-12, with skills 1.7.0",
    evidence: Evidence::Docs,
    load,
};

fn load(loader: &mut Loader<'_>) -> Option<()> {
    let is_nested =
        |path: &&str| path.strip_prefix("references/").is_some_and(|rest| rest.contains('/'));
    for path in loader.skill.outline.paths().filter(is_nested) {
        loader.reject(
            At::File(path),
            format!("allows references one level deep, not {}", quoted(path)),
        );
    }
    let fields = skills_cli::read(loader)?;
    let (name, description) = (fields.get("name")?.scalar()?, fields.get("description")?.scalar()?);
    if !is_kebab(name) {
        loader.reject(
            At::Value("name"),
            "requires a name of a-z and 0-9, with single hyphens between them",
        );
    }
    if name.starts_with("maia-") {
        loader.reject(
            At::Value("name"),
            "reserves names that start with `maia-` for its built-in skills",
        );
    }
    loader.name_equals_folder(Rejects, name);
    // Maia's unit of length is unknown. Code points give the lowest count, so this never rejects
    // wrongly.
    loader.limit(Rejects, "description", description.trim(), DESCRIPTION_CHARS, Unit::CodePoints);
    loader.compare_description(description, "it finds the fences elsewhere");
    Some(())
}
