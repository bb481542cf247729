//! Soma. It uses an older pi, which fails on a BOM and checks the name against the folder.

use super::parts::{At, Loader, is_falsy};
use super::{Model, pi};
use crate::document::yaml::Type;
use crate::{Evidence, Verdict};

pub(super) const MODEL: Model =
    Model { version: "0.27.0, with pi 0.73.1", evidence: Evidence::Run, load };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    // The documentation says that such a folder never loads. But only Soma's loader can be run, and
    // it only warns, so the verdict follows that measurement.
    if loader.folder().is_some_and(|folder| folder.starts_with('_')) {
        loader.warn(
            At::Skill,
            "never loads a folder whose name starts with `_`, by its documentation",
        );
    }
    let fields = pi::read(loader, false)?;
    let name = match fields.get("name").filter(|name| !is_falsy(name)) {
        Some(name) if name.type_of() == Type::Text => name.scalar(),
        Some(name) => loader.wrong_type("name", "text", name.type_of()),
        None => None,
    };
    if let Some(name) = name {
        loader.name_equals_folder(Verdict::Warns, name);
    }
    pi::check(loader, &fields, name)
}
