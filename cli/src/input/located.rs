//! A skill together with its place on disk.

use std::path::PathBuf;

use anyhow::Result;
use skillpin_core::{Options, Package, Skill, SkillName, SourceLocation, is_skill_md};

use super::disk_tree::join;
use crate::disk::label;
use crate::outcome::fault;
use crate::{report, terminal};

/// A skill, and where it came from.
pub struct Input {
    pub skill: Skill,
    pub home: Home,
    /// Whether the user named this very skill, and not something that holds several.
    pub is_named: bool,
}

/// Where a skill's files are.
#[derive(Clone)]
pub enum Home {
    Folder(PathBuf),
    /// A `SKILL.md` alone, under any file name.
    Lone(PathBuf),
    /// An archive or a stream, whose files have no paths of their own.
    Packed(PathBuf),
}

impl Input {
    /// The package. If there is none, the reasons are printed.
    pub fn package(&self) -> Result<&Package> {
        self.skill.package().ok_or_else(|| {
            terminal::tell(&report::errors(self, &self.skill.check(&Options::default())));
            fault!("no package can be made of {}", terminal::visible(self.skill.path()))
        })
    }

    /// The package and the name of a valid skill. If it is not valid, its errors are printed.
    pub fn valid(&self) -> Result<(&Package, SkillName)> {
        let report = self.skill.check(&Options::default());
        let name = report.name.as_deref().and_then(|name| name.parse().ok());
        self.skill.package().zip(name).filter(|_| report.valid).ok_or_else(|| {
            terminal::tell(&report::errors(self, &report));
            fault!("{} is not a valid skill", terminal::visible(&report.path))
        })
    }

    /// Says what the package lacks of the source, so that nobody misses it later.
    pub fn tell_left_out(&self) {
        let (path, lines) =
            (terminal::visible(self.skill.path()), report::left_out(self.skill.left_out()));
        terminal::tell(
            &lines.map(|line| format!("Left out of {path}: {line}\n")).collect::<String>(),
        );
    }

    /// Where a file of the skill is on disk, if it is.
    pub fn on_disk(&self, file: &str) -> Option<PathBuf> {
        match &self.home {
            Home::Folder(folder) => Some(join(folder, file.as_bytes())),
            Home::Lone(path) if is_skill_md(file) => Some(path.clone()),
            _ => None,
        }
    }

    /// What to call a file of the skill in a message.
    pub fn label_of(&self, file: &str) -> String {
        self.on_disk(file).map_or_else(|| format!("{}/{file}", self.skill.path()), |at| label(&at))
    }

    /// The nearest thing on disk to `place`, for tools that open files.
    pub fn spot<'a>(&self, place: &'a SourceLocation) -> Spot<'a> {
        let (Home::Folder(whole) | Home::Lone(whole) | Home::Packed(whole)) = &self.home;
        let file = place.file.as_deref();
        let mut shown = file.map_or(self.skill.path().into(), |file| self.label_of(file));
        if let (Some(line), Some(column)) = (place.line, place.column) {
            shown += &format!(":{line}:{column}");
        }
        match file.and_then(|file| self.on_disk(file)) {
            Some(path) => Spot { path, place: Some(place), shown },
            None => {
                let main = self.skill.main_file().and_then(|main| self.on_disk(main.path));
                Spot { path: main.unwrap_or_else(|| whole.clone()), place: None, shown }
            }
        }
    }
}

/// A place in a skill, as a path on disk.
pub struct Spot<'a> {
    pub path: PathBuf,
    /// `None` if `path` only stands for the place, as an archive does for a file in it.
    pub place: Option<&'a SourceLocation>,
    /// The place itself, as `file:line:column`.
    pub shown: String,
}
