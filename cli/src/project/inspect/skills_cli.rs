//! Verifies lock entries that the `skills` CLI wrote. It hashes a skill's source, but installs a
//! slightly different set of files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use skillpin_core::{Fields, Package, SKILL_MD};

use super::changes::{self, LINE_ENDINGS, normalize};
use super::hashes::{self, ENGLISH};
use super::{Condition, Finding, gh};
use crate::client::cache::{self, OMISSIONS};
use crate::project::lock::{Entry, Location};
use crate::project::{DiskCopy, InstallDir, in_litter};
use crate::skill::input::Folder;
use crate::skill::tree::{self, Files, Tree};
use crate::system::disk;
use crate::system::terminal::in_words;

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
    /// The source's `SKILL.md`, if the source had the locked hash.
    #[serde(default)]
    skill_md: Option<Vec<u8>>,
}

impl Omissions {
    /// `package` is what Skillpin would install instead.
    fn of(source: &SourceFiles, package: Option<&Package>) -> Self {
        let is_left_out =
            |path: &str| package.is_some_and(|it| it.file(&normalize(path)).is_none());
        let files = source.files.iter().filter(|(path, _)| is_omitted(path) || is_left_out(path));
        Self {
            files: files.map(|(path, bytes)| (path.clone(), bytes.clone())).collect(),
            links: source.links.clone(),
            skill_md: package.and_then(|package| package.file(SKILL_MD)).map(Into::into),
        }
    }

    fn is_linked(&self, path: &str) -> bool {
        self.links.iter().any(|link| Path::new(path).starts_with(link))
    }

    fn undo(&self, copy: &Files) -> Files {
        let mut source = self.files.clone();
        source.extend(copy.clone().into_iter().filter(|(path, _)| !self.is_linked(path)));
        if let Some((copy, original)) = source.get_mut(SKILL_MD).zip(self.skill_md.as_ref())
            && gh::has_rewritten(copy)
            && gh::says_the_same(copy, original)
        {
            copy.clone_from(original);
        }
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

/// A skill's folder in its source, as the `skills` CLI hashes it.
#[derive(Default)]
pub struct SourceFiles {
    /// The regular files.
    pub files: Files,
    pub links: Vec<String>,
    pub executable: BTreeSet<String>,
    /// The folder's ID, if it is in git.
    pub tree_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HashMatch {
    Whole,
    /// For a skill at the root of a GitHub repository, the `skills` CLI takes only `SKILL.md`.
    MainFileOnly,
}

impl SourceFiles {
    pub fn read(folder: &Path) -> Result<Self> {
        let tree = Tree::for_skills_cli(folder)?;
        let paths = |is: fn(&fs::Metadata) -> bool| {
            tree.nodes.iter().filter(move |(_, node)| is(node)).map(|(path, _)| path.clone())
        };
        Ok(Self {
            files: tree.read(false)?,
            links: paths(fs::Metadata::is_symlink).collect(),
            executable: paths(disk::is_executable).collect(),
            tree_id: None,
        })
    }

    /// Whether these files have the `skills` CLI's `hash`, in a checkout with either line ending.
    pub fn compare(&self, hash: &str) -> Result<Option<HashMatch>> {
        let is_it = |files: &Files| {
            Ok(hashes::language_of(hash, files, &|path| self.executable.contains(path))?.is_some())
        };
        let files: Vec<_> = tree::borrowed(&self.files).collect();
        if self.tree_id.as_deref() == Some(hash)
            || is_it(&self.files)?
            || (self.tree_id.is_some() && changes::only_line_endings(&files, is_it)?)
        {
            return Ok(Some(HashMatch::Whole));
        }
        let lone = self.files.get(SKILL_MD).map(|bytes| (SKILL_MD.into(), bytes.clone()));
        Ok(is_it(&lone.into_iter().collect())?.then_some(HashMatch::MainFileOnly))
    }

    /// Caches how a copy differs from this source, which `verify` needs offline. `package` is
    /// given if the source has `hash`.
    pub fn remember(&self, hash: &str, package: Option<&Package>) {
        // What was learnt from the locked version itself is not replaced by a later one's guess.
        if package.is_some()
            || cache::read_json::<Omissions>(OMISSIONS, hash).is_none_or(|it| it.skill_md.is_none())
        {
            cache::write_json(OMISSIONS, hash, &Omissions::of(self, package));
        }
    }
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
    let known = source.as_ref().map(|source| Omissions::of(source, None));
    let omissions: Vec<_> = known.into_iter().chain(cache::read_json(OMISSIONS, hash)).collect();
    for omissions in &omissions {
        if let Some(finding) = intact(Some(omissions))? {
            return Ok(finding);
        }
    }
    if let Some(source) = &source
        && source.compare(hash)? == Some(HashMatch::Whole)
    {
        let copied = tree::borrowed(&source.files).filter(|it| !is_omitted(it.0));
        return changes::between(copied, on_disk);
    }
    let is_comparable = omissions.iter().any(|it| it.skill_md.is_some() && it.links.is_empty());
    if entry.is_from_gh
        && !is_comparable
        && files.get(SKILL_MD).is_some_and(|it| gh::has_rewritten(it))
    {
        return Ok(Finding::new(Condition::Unpinned, [gh::REWRITTEN]));
    }
    let is_locked = |files: &Files| Ok(language(hash, tree, files)?.is_some());
    let endings =
        changes::only_line_endings(&tree::borrowed(&tidy).collect::<Vec<_>>(), is_locked)?;
    // For a well-known index, the `skills` CLI hashes the installed files, so a mismatch is an
    // edit.
    let is_served =
        entry.source.files().is_some_and(|it| matches!(it.location, Location::Index(_)));
    let unsettled = omissions.is_empty() && !is_served;
    let note = endings.then_some(LINE_ENDINGS).or(unsettled.then_some(MAY_NOT_BE_AN_EDIT));
    Ok(Finding::new(Condition::Modified, note))
}

/// The entry's source, if it is a readable local folder.
fn local_source(entry: &Entry, dirs: &[InstallDir]) -> Option<SourceFiles> {
    let Location::Path(folder) = &entry.source.files()?.location else { return None };
    SourceFiles::read(&find_skill(folder, &entry.name, dirs).ok()??).ok()
}

/// Finds the skill called `name` in or below `folder`, skipping its installed `copies`.
fn find_skill(folder: &Path, name: &str, copies: &[InstallDir]) -> Result<Option<PathBuf>> {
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
