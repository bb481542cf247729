//! A skill together with its path on disk.

use std::collections::HashSet;
use std::path::PathBuf;

use skillpin_core::{Skill, SkillReport, SourceLocation, is_skill_md};

use super::disk_tree::join;
use crate::system::disk::{self, label};

/// A skill is kept whole until its report is printed, unless more than this could be freed.
const KEPT_BYTES: u64 = 64 << 10;

/// A skill, and where it came from.
pub struct Input {
    pub skill: Skill,
    pub origin: InputPath,
    /// Whether the user's path was this skill itself, and not a folder or archive of several.
    pub is_named: bool,
}

/// Where a skill's files are.
#[derive(Clone)]
pub enum InputPath {
    Folder(PathBuf),
    /// A lone `SKILL.md`, under any file name.
    SingleFile(PathBuf),
    /// An archive or a stream. Its files have no paths on disk.
    Archive(PathBuf),
    /// A commit of the repository at this address. Git tracks all of its files.
    Commit(PathBuf),
}

impl Input {
    /// The path on disk of one of the skill's files, if it has one.
    pub fn on_disk(&self, file: &str) -> Option<PathBuf> {
        match &self.origin {
            InputPath::Folder(folder) => Some(join(folder, file.as_bytes())),
            InputPath::SingleFile(path) if is_skill_md(file) => Some(path.clone()),
            _ => None,
        }
    }

    /// The skill's absolute path, with symlinks resolved. An archive counts as a folder.
    pub fn real_path(&self) -> PathBuf {
        let real = |path: &PathBuf| disk::resolve(path).unwrap_or_else(|_| path.clone());
        match &self.origin {
            InputPath::Folder(path) | InputPath::SingleFile(path) => real(path),
            InputPath::Archive(path) | InputPath::Commit(path) => {
                let inside = self.skill.path().strip_prefix(&label(path)).unwrap_or_default();
                real(path).join(inside.trim_start_matches('/'))
            }
        }
    }

    /// Frees the files that are not needed to print `report`.
    pub fn keep_for(mut self, report: &SkillReport) -> Self {
        let reasons = report.hosts.values().flat_map(|host| &host.reasons).map(|it| &it.place);
        let places = report.findings.iter().map(|it| &it.place).chain(reasons);
        let quoted: HashSet<_> = places.filter_map(|it| it.line.and(it.file.as_deref())).collect();
        let others = report.files.iter().filter(|file| !is_skill_md(&file.path));
        let spare = others.filter(|file| !quoted.contains(&*file.path)).map(|file| file.size);
        if spare.fold(0, u64::saturating_add) > KEPT_BYTES {
            self.skill = self.skill.with_only(|path| quoted.contains(path));
        }
        self
    }

    /// The path to display for one of the skill's files.
    pub fn label_of(&self, file: &str) -> String {
        self.on_disk(file).map_or_else(|| format!("{}/{file}", self.skill.path()), |at| label(&at))
    }

    /// Maps `place` to the closest file on disk, for tools that open files.
    pub fn position<'a>(&self, place: &'a SourceLocation) -> DiskPosition<'a> {
        let (InputPath::Folder(whole)
        | InputPath::SingleFile(whole)
        | InputPath::Archive(whole)
        | InputPath::Commit(whole)) = &self.origin;
        let file = place.file.as_deref();
        let mut shown = file.map_or(self.skill.path().into(), |file| self.label_of(file));
        if let (Some(line), Some(column)) = (place.line, place.column) {
            shown += &format!(":{line}:{column}");
        }
        match file.and_then(|file| self.on_disk(file)) {
            Some(path) => DiskPosition { path, place: Some(place), shown },
            None => {
                let main = self.skill.main_file().and_then(|main| self.on_disk(main.path));
                DiskPosition { path: main.unwrap_or_else(|| whole.clone()), place: None, shown }
            }
        }
    }
}

/// A position in a skill, mapped to a path on disk.
pub struct DiskPosition<'a> {
    pub path: PathBuf,
    /// `None` if the position is not in `path` itself, as for a file inside an archive.
    pub place: Option<&'a SourceLocation>,
    /// The position to display, as `file:line:column`.
    pub shown: String,
}
