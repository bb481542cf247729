//! Where a host looks, and which files it takes for skills there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::{DirEntry, WalkBuilder};
use serde_json::Value;
use skillpin_core::{Folders, HostId, SKILL_MD, is_litter, is_skill_md};

use crate::disk::{self, label};
use crate::project::{self, Scope, host_folders};
use crate::terminal;

/// A folder of skills.
pub struct Shelf {
    pub scope: Scope,
    /// The project's folder or the home folder that it is in.
    pub base: PathBuf,
    pub path: PathBuf,
    /// It only looks as if the host read it.
    pub unread: bool,
}

/// The project's folders, nearest first, and then the user's.
pub fn shelves(host: HostId, here: &Path, home: &Path) -> Vec<Shelf> {
    let folders = host_folders(host);
    let mut lists = Vec::new();
    for base in project::ancestors(here).filter(|base| *base != home) {
        let list = if base == here { folders.project } else { folders.ancestors };
        lists.push((Scope::Project, base, list, false));
    }
    lists.extend([
        (Scope::User, home, folders.user, false),
        (Scope::User, home, folders.unread, true),
    ]);
    let shelves = lists.into_iter().flat_map(|(scope, base, list, unread)| {
        list.iter().map(move |it| Shelf { scope, base: base.into(), path: base.join(it), unread })
    });
    shelves.filter(|shelf| shelf.path.is_dir()).collect()
}

/// The folders and loose files that a host takes for skills, in the order of their names.
pub fn skills(shelf: &Path, folders: Folders) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(shelf);
    walk.standard_filters(false).hidden(!folders.dot_folders).follow_links(true);
    walk.max_depth(Some(folders.depth)).sort_by_file_name(Ord::cmp);
    for name in folders.ignore_files {
        walk.add_custom_ignore_filename(name);
    }
    walk.filter_entry(move |entry| {
        let in_skill = || entry.depth() > 1 && disk::parent(entry.path()).join(SKILL_MD).is_file();
        !is_litter(&entry.file_name().to_string_lossy()) && (folders.nested || !in_skill())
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

/// The names that a host's settings tell it not to load.
pub fn denied(host: HostId, here: &Path, home: &Path) -> Vec<String> {
    let read = |file: PathBuf| {
        let parse = |bytes: Vec<u8>| -> Result<Option<Vec<String>>> {
            let settings: Value = disk::parse_json(&bytes)?;
            Ok(serde_json::from_value(settings["skills"]["deny"].clone())?)
        };
        let warn = |error: &_| terminal::warn(format_args!("{} is wrong: {error}", label(&file)));
        parse(fs::read(&file).ok()?).inspect_err(warn).ok()?
    };
    let bases = [here, home].into_iter().filter(|_| host == HostId::Soma);
    bases.filter_map(|base| read(base.join(".soma/settings.json"))).flatten().collect()
}
