//! Soma, which loads skills with an older pi: one that trips on a BOM and minds the folder's name.

use super::parts::{At, Trial, is_falsy};
use super::{Model, pi};
use crate::yaml::Type;
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model =
    Model { version: "0.27.0, with pi 0.73.1", evidence: Evidence::Run, load };

fn load(trial: &mut Trial<'_>) -> Option<()> {
    // Verdicts follow what was measured, and only the loader can be run: it warns of such a name.
    if trial.folder().is_some_and(|folder| folder.starts_with('_')) {
        trial.warn(
            At::Skill,
            "never loads a folder whose name starts with `_`, by its documentation",
        );
    }
    let fields = pi::read(trial, false)?;
    let name = match fields.get("name").filter(|name| !is_falsy(name)) {
        Some(name) if name.type_of() == Type::Text => name.scalar(),
        Some(name) => trial.wrong_type("name", "text", name.type_of()),
        None => None,
    };
    if let Some(name) = name {
        trial.name_equals_folder(Verdict::Warns, name);
    }
    pi::check(trial, &fields, name)
}
