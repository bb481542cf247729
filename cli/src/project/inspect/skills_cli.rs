//! Verifies lock entries that the `skills` CLI wrote. It hashes a skill's source, but installs a
//! slightly different set of files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use skillpin_core::{Fields, SKILL_MD};

use super::changes::{self, LINE_ENDINGS};
use super::hashes::{self, ENGLISH};
use super::{Condition, Finding};
use crate::client::cache;
use crate::project::lock::{Entry, Source};
use crate::project::{DiskCopy, InstallDir, in_litter};
use crate::skill::input::Folder;
use crate::skill::tree::{self, Files, Tree};
use crate::system::disk;
use crate::system::terminal::in_words;

const OMISSIONS: &str = "omissions";
const MAY_NOT_BE_AN_EDIT: &str = "this need not be an edit: the skills CLI hashes a skill's source, but \
                         does not copy its metadata.json, __pycache__ or __pypackages__, and turns \
                         its links into files; `skillpin status --check` looks at the source";

/// How a source differs from the copy that the `skills` CLI installs.
///
/// A copy is intact if undoing these differences gives the locked hash. So even a wrong record
/// cannot hide an edit to a hashed file.
#[derive(Serialize, Deserialize)]
struct Omissions {
    /// Files that are hashed but not copied.
    files: Files,
    /// Symlinks, whose targets are copied but not hashed.
    links: Vec<String>,
}

impl Omissions {
    fn of(tree: &Tree, files: &Files) -> Self {
        let files = files.iter().filter(|(path, _)| is_omitted(path));
        let links = tree.nodes.iter().filter(|(_, node)| node.is_symlink());
        Self {
            files: files.map(|(path, bytes)| (path.clone(), bytes.clone())).collect(),
            links: links.map(|(path, _)| path.clone()).collect(),
        }
    }

    fn is_linked(&self, path: &str) -> bool {
        self.links.iter().any(|link| Path::new(path).starts_with(link))
    }

    fn undo(&self, copy: &Files) -> Files {
        let mut source = self.files.clone();
        source.extend(copy.clone().into_iter().filter(|(path, _)| !self.is_linked(path)));
        source
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let (files, links) = (in_words(self.files.keys()), in_words(&self.links));
        let notes = [
            (!files.is_empty())
                .then(|| format!("the skills CLI hashed {files} and did not copy it")),
            (!links.is_empty())
                .then(|| format!("{links} was a link in the source, so no hash covers it")),
        ];
        notes.into_iter().flatten()
    }
}

fn is_omitted(path: &str) -> bool {
    let mut parts = path.split('/');
    parts.any(|part| matches!(part, "metadata.json" | "__pycache__" | "__pypackages__"))
}

/// Whether `folder`, the source of `entry`, still has the locked hash. It also caches the source's
/// [`Omissions`], which `verify` needs offline.
pub fn matches_source(entry: &Entry, folder: &Path) -> Result<bool> {
    let Some(hash) = &entry.hash else { return Ok(false) };
    let tree = Tree::for_skills_cli(folder)?;
    let files = tree.read(false)?;
    cache::write_json(OMISSIONS, hash, &Omissions::of(&tree, &files));
    // For a skill at the root of a GitHub repository, the `skills` CLI takes only SKILL.md.
    let lone = files.get_key_value(SKILL_MD).map(|(path, bytes)| (path.clone(), bytes.clone()));
    Ok(language(hash, &tree, &files)?.is_some()
        || language(hash, &tree, &lone.into_iter().collect())?.is_some())
}

fn language(hash: &str, tree: &Tree, files: &Files) -> Result<Option<&'static str>> {
    hashes::language_of(hash, files, &|path| tree.nodes.get(path).is_some_and(disk::is_executable))
}

/// Inspects one copy. `dirs` are all the entry's copies, which must not be mistaken for its source.
pub fn inspect(entry: &Entry, on_disk: &DiskCopy, dirs: &[InstallDir]) -> Result<Finding> {
    if on_disk.tree.is_none() {
        return Ok(Finding::new(Condition::Modified, ["it is not a folder"]));
    }
    // The `skills` CLI's hash skips symlinks, so an added one would go unnoticed.
    if let Some((path, _)) = on_disk.files().find(|(_, node)| !node.is_file()) {
        let note = format!("{path} is not a regular file, and the skills CLI installs no other");
        return Ok(Finding::new(Condition::Modified, [note]));
    }
    let tree = Tree::for_skills_cli(&on_disk.path)?;
    let files = tree.read(false)?;
    match &entry.hash {
        Some(hash) => against(hash, entry, on_disk, dirs, (&tree, files)),
        None if entry.served.is_some_and(|served| hashes::match_served_digest(&files, served)) => {
            Ok(Finding::plain(Condition::Intact))
        }
        None => Ok(Finding::new(Condition::Unpinned, ["the lock has no hash of its files"])),
    }
}

fn against(
    hash: &str,
    entry: &Entry,
    on_disk: &DiskCopy,
    dirs: &[InstallDir],
    (tree, files): (&Tree, Files),
) -> Result<Finding> {
    // Also try without litter, which appears with normal use and which the `skills` CLI would hash.
    let tidy: Files = files.clone().into_iter().filter(|(path, _)| !in_litter(path)).collect();
    let intact = |omissions: Option<&Omissions>| -> Result<_> {
        for copy in [&files, &tidy] {
            let source = omissions.map(|omissions| omissions.undo(copy));
            if let Some(language) = language(hash, tree, source.as_ref().unwrap_or(copy))? {
                let sorted = (language != ENGLISH).then(|| {
                    format!("the skills CLI sorted its files for the locale `{language}`")
                });
                let notes = omissions.into_iter().flat_map(Omissions::notes).chain(sorted);
                return Ok(Some(Finding::new(Condition::Intact, notes)));
            }
        }
        Ok(None)
    };
    if let Some(finding) = intact(None)? {
        return Ok(finding);
    }

    let source = local_source(entry, dirs);
    let omissions = source.as_ref().map(|(tree, files)| Omissions::of(tree, files));
    let omissions = omissions.or_else(|| cache::read_json(OMISSIONS, hash));
    if let Some(finding) = omissions.as_ref().map(|it| intact(Some(it))).transpose()?.flatten() {
        return Ok(finding);
    }
    if let Some((tree, files)) = &source
        && language(hash, tree, files)?.is_some()
    {
        return changes::between(tree::borrowed(files).filter(|it| !is_omitted(it.0)), on_disk);
    }
    let is_locked = |files: &Files| Ok(language(hash, tree, files)?.is_some());
    let endings =
        changes::only_line_endings(&tree::borrowed(&tidy).collect::<Vec<_>>(), is_locked)?;
    // For a well-known index, the `skills` CLI hashes the installed files, so a mismatch is an
    // edit.
    let unsettled = omissions.is_none() && !matches!(entry.source, Source::WellKnown(_));
    let note = endings.then_some(LINE_ENDINGS).or(unsettled.then_some(MAY_NOT_BE_AN_EDIT));
    Ok(Finding::new(Condition::Modified, note))
}

/// The entry's source, if it is a readable local folder.
fn local_source(entry: &Entry, dirs: &[InstallDir]) -> Option<(Tree, Files)> {
    let Source::Folder(folder) = &entry.source else { return None };
    let skill = find_skill(folder, &entry.name, dirs).ok()??;
    let tree = Tree::for_skills_cli(&skill).ok()?;
    tree.read(false).ok().map(|files| (tree, files))
}

/// Finds the skill called `name` in or below `folder`, skipping its installed `copies`.
pub fn find_skill(folder: &Path, name: &str, copies: &[InstallDir]) -> Result<Option<PathBuf>> {
    if !folder.is_dir() {
        return Ok(None);
    }
    let is_copy = |path: &Path| {
        path.canonicalize().is_ok_and(|real| copies.iter().any(|copy| copy.path == real))
    };
    let is_named = |skill: &PathBuf| {
        let file = Some(skill.join(SKILL_MD)).filter(|file| file.is_file());
        let text = file.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        Fields::read(&text).text("name") == Some(name)
    };
    let skills = Folder::search(folder, &is_copy)?.into_iter().collect::<Result<Vec<_>>>()?;
    // Prefer a repository's own source to copies that it has installed in dot-folders.
    let hidden = |skill: &PathBuf| disk::label(skill).matches("/.").count();
    Ok(skills.into_iter().map(|skill| skill.path).filter(is_named).min_by_key(hidden))
}
