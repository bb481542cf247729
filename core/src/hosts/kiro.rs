//! Kiro, modelled on its documentation and user reports. It skips a bad skill silently. Its
//! handling of a BOM or of spaces around a fence is unknown, so the model accepts both.

use super::Model;
use super::parts::{At, Dialect, Fence, Loader, Syntax, Unit, is_loose_kebab};
use crate::base::limits::{DESCRIPTION_CHARS, NAME_CHARS};
use crate::document::yaml::Schema;
use crate::{Evidence, Verdict::Rejects};

pub(super) const MODEL: Model =
    Model { version: "documentation of 2026-12", evidence: Evidence::Docs, load };

const FENCES: Syntax = Syntax {
    skips_bom: true,
    skips_leading_space: true,
    open: Fence::Padded,
    close: Fence::Prefix,
    may_be_empty: true,
};
/// Kiro repairs nothing. Its parser is unknown, so this accepts whatever any parser accepts.
const ANY_YAML: Dialect =
    Dialect { repeated_keys: true, unknown_tags: true, controls: true, ..Dialect::JS_YAML };

fn load(loader: &mut Loader<'_>) -> Option<()> {
    loader.exact_file_name()?;
    let split = loader.split(FENCES)?;
    let fields = loader.fields(ANY_YAML, split.front)?;
    if let Some(name) = loader.required_text(&fields, "name", Schema::TextOrNull).map(str::trim) {
        loader.limit(Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
        if !is_loose_kebab(name) {
            loader.reject(At::Value("name"), "allows only a-z, 0-9 and hyphens in a name");
        }
        loader.name_equals_folder(Rejects, name);
    }
    let description = loader.required_text(&fields, "description", Schema::TextOrNull)?.trim();
    loader.limit(Rejects, "description", description, DESCRIPTION_CHARS, Unit::CodePoints);
    loader.compare_description(description, "it finds the fences elsewhere");
    Some(())
}
