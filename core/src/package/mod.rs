//! Finds the skills in a folder or an archive, and packs each into its canonical ZIP.

mod canonical;
pub mod foreign_hash;
mod format;
mod input;
pub(crate) mod refusal;
pub(crate) mod skill;
mod tree;

pub use canonical::{Package, PackedFile};
pub use input::{
    Entry, Found, Listing, Origin, Upload, find_skill, find_skills, read_entries, read_files,
};
pub use tree::{Child, FileRef, Kind, Stat, Tree, TreeError, Unresolved};

/// Whether `path` is `SKILL.md` or `references/*.md`.
pub(crate) fn is_instructions(path: &str) -> bool {
    let stem = path.strip_prefix("references/").and_then(|name| name.strip_suffix(".md"));
    path == crate::SKILL_MD || stem.is_some_and(|stem| !stem.is_empty() && !stem.contains('/'))
}
