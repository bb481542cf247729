//! Maia. It installs with the skills CLI; its own rules are known from its documentation alone,
//! which gives no size limits.

use super::parts::{At, Trial, Unit};
use super::{Model, skills_cli};
use crate::limits::DESCRIPTION_CHARS;
use crate::name::is_kebab;
use crate::text::quoted;
use crate::{Evidence, Verdict::Rejects};

pub(super) const MODEL: Model = Model {
    version: "documentation of 2026-12, with skills 1.7.0",
    evidence: Evidence::Docs,
    load,
};

fn load(trial: &mut Trial<'_>) -> Option<()> {
    let is_nested =
        |path: &&str| path.strip_prefix("references/").is_some_and(|rest| rest.contains('/'));
    for path in trial.skill.outline.paths().filter(is_nested) {
        trial.reject(
            At::File(path),
            format!("allows references one level deep, not {}", quoted(path)),
        );
    }
    let fields = skills_cli::read(trial)?;
    let (name, description) = (fields.get("name")?.scalar()?, fields.get("description")?.scalar()?);
    if !is_kebab(name) {
        trial.reject(
            At::Value("name"),
            "requires a name of a-z and 0-9, with single hyphens between them",
        );
    }
    if name.starts_with("maia-") {
        trial.reject(
            At::Value("name"),
            "reserves names that start with `maia-` for its built-in skills",
        );
    }
    trial.name_equals_folder(Rejects, name);
    // Its unit is not known. More code points than the limit are too many in any unit.
    trial.limit(Rejects, "description", description.trim(), DESCRIPTION_CHARS, Unit::CodePoints);
    trial.holds_description(description, "it finds the fences elsewhere");
    Some(())
}
