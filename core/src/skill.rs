//! A skill that has been read.

use crate::refusal::Refusal;
use crate::{Package, PackedFile, SkillPath, is_skill_md};

/// One skill of an input: its files, or the reasons why it has no package.
#[derive(Clone, Debug)]
pub struct Skill {
    pub(crate) outline: Outline,
    /// Every file, or `SKILL.md` alone if the skill is refused.
    pub(crate) contents: Package,
}

/// What is known of a skill before any of it is read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub path: String,
    pub folder: Folder,
    /// Sorted by path.
    pub files: Vec<ListedFile>,
    pub left_out: Vec<String>,
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug)]
pub(crate) struct ListedFile {
    pub path: SkillPath,
    pub size: u64,
    /// Whether the input marks it as a program.
    pub executable: bool,
    /// Its index among the input's entries.
    pub entry: usize,
}

/// The folder that a skill was found in.
#[derive(Clone, Debug, Default)]
pub(crate) enum Folder {
    /// A lone file, or the root of an archive.
    #[default]
    None,
    Real(String),
    /// The one folder at the top of an archive, which the tool that made it may have named.
    Wrapper(String),
}

impl Outline {
    /// `SKILL.md`, or that name in another letter case.
    pub fn main_file(&self) -> Option<&ListedFile> {
        self.files.iter().find(|file| is_skill_md(file.path.as_str()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// Each outermost file or folder whose name `judge` objects to, the first file in it, and the
    /// objection. `judge` is also told whether the name is a file's.
    pub fn objections<T>(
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
    /// Where the skill is, as its report says it.
    pub fn path(&self) -> &str {
        &self.outline.path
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

    /// A file's content. Of a refused skill, only `SKILL.md` is read.
    pub fn content(&self, path: &str) -> Option<&[u8]> {
        self.contents.file(path)
    }
}
