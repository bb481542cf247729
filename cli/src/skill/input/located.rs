//! A skill together with its place on disk.

use std::path::PathBuf;

use skillpin_core::{Place, Skill, is_skill_md};

use super::disk_tree::join;
use crate::system::disk::label;

/// A skill, and where it came from.
pub struct Input {
    pub skill: Skill,
    pub origin: InputPath,
    /// Whether the user named this very skill, and not something that holds several.
    pub is_named: bool,
}

/// Where a skill's files are.
#[derive(Clone)]
pub enum InputPath {
    Folder(PathBuf),
    /// A `SKILL.md` alone, under any file name.
    SingleFile(PathBuf),
    /// An archive or a stream, whose files have no paths of their own.
    Archive(PathBuf),
}

impl Input {
    /// Where a file of the skill is on disk, if it is.
    pub fn on_disk(&self, file: &str) -> Option<PathBuf> {
        match &self.origin {
            InputPath::Folder(folder) => Some(join(folder, file.as_bytes())),
            InputPath::SingleFile(path) if is_skill_md(file) => Some(path.clone()),
            _ => None,
        }
    }

    /// What to call a file of the skill in a message.
    pub fn label_of(&self, file: &str) -> String {
        self.on_disk(file).map_or_else(|| format!("{}/{file}", self.skill.path()), |at| label(&at))
    }

    /// The nearest thing on disk to `place`, for tools that open files.
    pub fn position<'a>(&self, place: &'a Place) -> DiskPosition<'a> {
        let (InputPath::Folder(whole) | InputPath::SingleFile(whole) | InputPath::Archive(whole)) =
            &self.origin;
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

/// A place in a skill, as a path on disk.
pub struct DiskPosition<'a> {
    pub path: PathBuf,
    /// `None` if `path` only stands for the place, as an archive does for a file in it.
    pub place: Option<&'a Place>,
    /// The place itself, as `file:line:column`.
    pub shown: String,
}
