//! Which files a host takes for skills, in one of its folders.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::{DirEntry, WalkBuilder};
use skillpin_core::{Fields, Folders, SKILL_MD, is_litter, is_skill_md};

use crate::skill::input::read_bounded;
use crate::system::disk;

/// The folders and loose files that a host takes for skills, in the order of their names.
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
    // A host passes over a broken link or a loop, and so does this.
    let found = walk.build().flatten().filter(|entry| entry.depth() > 0).filter(is_skill);
    found.map(DirEntry::into_path).collect()
}

/// The content of a loose file, unless it does not even try to be a skill.
pub fn read_single_file_skill(file: &Path) -> Result<Option<Vec<u8>>> {
    Ok(read_bounded(file)?.filter(|text| Fields::read(text).keys().next().is_some()))
}
