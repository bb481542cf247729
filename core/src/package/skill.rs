//! A skill that has been read.

use std::collections::BTreeMap;

use crate::package::refusal::Refusal;
use crate::{FileRef, Kind, LeftOut, Package, PackedFile, SkillPath, is_skill_md};

/// One skill of an input: its files, or the reasons why it has no package.
#[derive(Clone, Debug)]
pub struct Skill {
    pub(crate) outline: Outline,
    /// Every file, or `SKILL.md` alone if the skill is refused.
    pub(crate) contents: Package,
}

/// A skill's metadata and file list, known before any file is read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    pub path: String,
    /// The path of the enclosing skill, if this one is nested.
    pub within: Option<String>,
    pub folder: Folder,
    /// The folders between `.claude/skills` and the skill's own, if there are any.
    pub category: Option<String>,
    /// Sorted by path.
    pub files: Vec<ListedFile>,
    pub left_out: BTreeMap<String, LeftOut>,
    /// Each symlink that is packed as a copy of its target, with the target's kind.
    pub links: Vec<(String, Kind)>,
    /// The folders that a browser listed as empty.
    pub arrived_empty: Vec<String>,
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListedFile {
    pub path: SkillPath,
    pub size: u64,
    /// Whether the input sets its executable bit.
    pub executable: bool,
    pub source: FileRef,
    /// Whether a `!` in a `.skillignore` re-includes it.
    pub asked_for: bool,
    /// The kind of ignore file that ignores it, although it is in the package.
    pub ignored: Option<LeftOut>,
}

/// The folder that a skill was found in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Folder {
    /// A lone file, or the root of an archive.
    #[default]
    None,
    Real(String),
    /// The single top-level folder of an archive, whose name the archiver may have chosen.
    Wrapper(String),
}

impl Outline {
    /// `SKILL.md`, or that name in another letter case.
    pub fn main_file(&self) -> Option<&ListedFile> {
        self.files.iter().find(|file| is_skill_md(file.path.as_str()))
    }

    pub fn file(&self, path: &str) -> Option<&ListedFile> {
        let index = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[index])
    }

    /// Why `path` is excluded, if it or one of its parent folders is.
    pub fn why_left_out(&self, path: &str) -> Option<LeftOut> {
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.find_map(|end| self.left_out.get(&path[..end]).copied())
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// Finds the files and folders whose name `judge` rejects, without descending into a rejected
    /// folder. Yields the path, the first file at or under it, and `judge`'s result. `judge` gets a
    /// name and whether it is a file's.
    pub fn offending_paths<T>(
        &self,
        judge: impl Fn(&str, bool) -> Option<T>,
    ) -> impl Iterator<Item = (&str, &str, T)> {
        let mut last = "";
        self.paths().filter_map(move |file| {
            let mut end = 0;
            let objection = file.split('/').find_map(|name| {
                end += name.len() + 1;
                judge(name, end > file.len())
            })?;
            let path = &file[..end - 1];
            (std::mem::replace(&mut last, path) != path).then_some((path, file, objection))
        })
    }
}

impl Skill {
    /// The skill's path, as shown in its report.
    pub fn path(&self) -> &str {
        &self.outline.path
    }

    /// The path of the enclosing skill, if this one is nested.
    pub fn within(&self) -> Option<&str> {
        self.outline.within.as_deref()
    }

    /// The excluded paths, with the reason for each.
    pub fn left_out(&self) -> &BTreeMap<String, LeftOut> {
        &self.outline.left_out
    }

    /// Each file and where it was read from, except those that a `.skillignore` re-includes.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &FileRef)> {
        let files = self.outline.files.iter().filter(|file| !file.asked_for);
        files.map(|file| (file.path.as_str(), &file.source))
    }

    /// The packed files that are matched by a `.gitignore` in the input, or by a `.skillignore`
    /// above the skill. A package with such files should not be published or exported.
    pub fn git_ignored(&self) -> impl Iterator<Item = &str> {
        self.ignored().map(|(path, _)| path)
    }

    /// Like [`Self::git_ignored`], with the kind of ignore file that matches each.
    pub fn ignored(&self) -> impl Iterator<Item = (&str, LeftOut)> {
        self.outline.files.iter().filter_map(|file| Some((file.path.as_str(), file.ignored?)))
    }

    /// The files that are Git LFS pointers, and not the real content.
    pub fn lfs_pointers(&self) -> impl Iterator<Item = &str> {
        let is_pointer = |file: &PackedFile<'_>| {
            // Git LFS never treats a larger file as a pointer.
            let small = if file.bytes.len() < 1024 { file.bytes } else { &[] };
            let text = simdutf8::basic::from_utf8(small).unwrap_or_default();
            text.starts_with("version https://git-lfs.github.com/spec/") && text.contains("\noid ")
        };
        self.contents.files().filter(is_pointer).map(|file| file.path)
    }

    /// The canonical package, unless the skill is refused. An invalid skill may still have one.
    pub fn package(&self) -> Option<&Package> {
        self.outline.refusals.is_empty().then_some(&self.contents)
    }

    /// As [`Self::package`], without a copy.
    pub fn into_package(self) -> Option<Package> {
        self.outline.refusals.is_empty().then_some(self.contents)
    }

    /// Its `SKILL.md`, in whatever letter case, if that could be read.
    pub fn main_file(&self) -> Option<PackedFile<'_>> {
        self.contents.files().find(|file| is_skill_md(file.path))
    }

    /// Every file except `SKILL.md`. A refused skill has none.
    pub(crate) fn resources(&self) -> impl Iterator<Item = PackedFile<'_>> {
        self.contents.files().filter(|file| !is_skill_md(file.path))
    }

    /// A file's content. For a refused skill, only `SKILL.md` is available.
    pub fn content(&self, path: &str) -> Option<&[u8]> {
        self.contents.file(path)
    }
}
