//! Verifies skills that `gh skill install` wrote. It records the ID of the source's folder in git,
//! but rewrites the frontmatter of its copy.

use serde_json::Value;
use skillpin_core::{Fields, Instructions};

pub const ELSEWHERE: &str = "gh records the skills that it installs in projects here too, \
                             so this one is in a project or has been deleted";
pub const REWRITTEN: &str = "gh has rewritten its frontmatter, so the lock's hash cannot be checked \
                             until `skillpin status --check` has seen that version in its source";

/// Whether `gh` has added its keys to this `SKILL.md`.
pub fn has_rewritten(skill_md: &[u8]) -> bool {
    data(skill_md)["metadata"].get("github-tree-sha").is_some()
}

/// Whether two files differ only in the keys of `gh`, and in how their YAML is laid out.
pub fn says_the_same(copy: &[u8], source: &[u8]) -> bool {
    let meaning = |skill_md: &[u8]| {
        let mut fields = data(skill_md);
        let metadata = fields.as_object_mut().and_then(|fields| fields.shift_remove("metadata"));
        let mut metadata = metadata.and_then(|it| it.as_object().cloned()).unwrap_or_default();
        metadata.retain(|key, _| !key.starts_with("github-"));
        (fields, metadata, Instructions::read(skill_md).body)
    };
    meaning(copy) == meaning(source)
}

fn data(skill_md: &[u8]) -> Value {
    serde_json::to_value(Fields::read(skill_md)).unwrap_or_default()
}
