//! Lists the skills in one of a host's folders, the way that host scans it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::{DirEntry, WalkBuilder};
use skillpin_core::{Fields, Folders, SKILL_MD, is_litter, is_skill_md};

use crate::skill::input::read_bounded;
use crate::system::disk;

/// The skill folders and single-file skills that a host would find in `dir`, sorted by name.
pub fn skills_in(dir: &Path, folders: Folders) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(dir);
    walk.standard_filters(false).hidden(!folders.dot_folders).follow_links(true);
    walk.max_depth(Some(folders.depth)).sort_by_file_name(Ord::cmp);
    for name in folders.ignore_files {
        walk.add_custom_ignore_filename(name);
    }
    walk.filter_entry(move |entry| {
        let in_skill = || entry.depth() > 1 && disk::parent(entry.path()).join(SKILL_MD).is_file();
        !is_litter(entry.file_name().as_encoded_bytes()) && (folders.nested || !in_skill())
    });
    let is_skill = |entry: &DirEntry| match entry.path().read_dir() {
        Ok(children) => children.flatten().any(|it| is_skill_md(it.file_name().as_encoded_bytes())),
        Err(_) => {
            let is_markdown = entry.path().extension().is_some_and(|ending| ending == "md");
            folders.loose_files && entry.depth() == 1 && is_markdown && entry.path().is_file()
        }
    };
    // Hosts skip dangling symlinks and loops, so walk errors are ignored.
    let found = walk.build().flatten().filter(|entry| entry.depth() > 0).filter(is_skill);
    found.map(DirEntry::into_path).collect()
}

/// Reads a Markdown file. `None` if it is too large, or has no frontmatter and so is not meant as a
/// skill.
pub fn read_single_file_skill(file: &Path) -> Result<Option<Vec<u8>>> {
    Ok(read_bounded(file)?.filter(|text| Fields::read(text).keys().next().is_some()))
}
