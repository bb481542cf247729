//! The loader's steps that validate the folder and its files.

use super::{At, Loader};
use crate::package::refusal::Refusal;
use crate::package::skill::Folder;
use crate::{Kind, SKILL_MD, byte_size};

impl<'a> Loader<'a> {
    /// The folder's name, or `None` if the skill has no folder of its own and is installed under
    /// its `name`.
    pub fn folder(&self) -> Option<&'a str> {
        match &self.skill.outline.folder {
            Folder::Real(name) => Some(name),
            Folder::Wrapper(_) | Folder::None => None,
        }
    }

    /// Every path that a host would see in the source folder, including symlinks and excluded
    /// files.
    pub fn all_paths(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let outline = &self.skill.outline;
        let links = outline.refusals.iter().filter_map(|refusal| match refusal {
            Refusal::Link { path, .. } => Some(path),
            _ => None,
        });
        outline.paths().chain(outline.left_out.keys().chain(links).map(String::as_str))
    }

    /// The symlinks in the folder whose target is of this kind.
    pub fn links_to(&self, kind: Kind) -> impl Iterator<Item = &'a str> + use<'a> {
        let links = self.skill.outline.links.iter();
        links.filter(move |(_, target)| *target == kind).map(|(path, _)| path.as_str())
    }

    /// Whether the skill has a file or a folder at `path`.
    pub fn has_path(&self, path: &str) -> bool {
        let files = &self.skill.outline.files;
        let next = |from: &str| {
            files
                .get(files.partition_point(|file| file.path.as_str() < from))
                .map(|file| file.path.as_str())
        };
        let folder = format!("{path}/");
        next(path) == Some(path) || next(&folder).is_some_and(|next| next.starts_with(&folder))
    }

    /// The host looks for `SKILL.md` in exactly that letter case.
    pub fn exact_file_name(&mut self) -> Option<()> {
        match self.document.source.path {
            SKILL_MD => Some(()),
            path => self.give_up(At::MainFile, format!("looks for `SKILL.md`, not `{path}`")),
        }
    }

    pub fn skips_dot_folders(&mut self) {
        if self.folder().is_some_and(|folder| folder.starts_with('.')) {
            self.reject(At::Skill, "does not look in folders whose name starts with a dot");
        }
    }

    pub fn strict_utf8(&mut self) -> Option<()> {
        match self.document.not_utf8_at {
            Some(at) => self.give_up(At::Span(at..at), "requires the whole file to be UTF-8"),
            None => Some(()),
        }
    }

    pub fn main_file_limit(&mut self, limit: u64) {
        let size = self.document.size as u64;
        if size > limit {
            self.reject(
                At::MainFile,
                format!("allows {limit} bytes in `SKILL.md`, which has {}", byte_size(size)),
            );
        }
    }
}
