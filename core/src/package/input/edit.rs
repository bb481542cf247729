//! Builds a skill from a package, or from another skill with an edited `SKILL.md`.

use super::Found;
use super::outline::exceeded_limits;
use crate::base::sort::sort_by;
use crate::package::skill::{ListedFile, Outline};
use crate::package::tree::FileRef;
use crate::{Package, SKILL_MD, Skill, is_skill_md};

impl Skill {
    /// A copy of this skill with `SKILL.md` replaced. The same limits apply, and a refused skill
    /// stays refused.
    pub fn with_skill_md(&self, bytes: &[u8]) -> Self {
        let main = self.outline.main_file().map_or(SKILL_MD, |main| main.path.as_str());
        self.with_main_file(main, bytes)
    }

    /// A copy with `SKILL.md` and only those other files that `keep` accepts. It is for showing a
    /// finished report without holding the whole skill; its package is not this skill's.
    pub fn with_only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let mut outline = self.outline.clone();
        outline.files.retain(|file| is_skill_md(file.path.as_str()) || keep(file.path.as_str()));
        Self::assemble(outline, &|path| self.content(path))
    }

    /// Like [`Self::with_skill_md`], but also renames the file to `name`.
    pub(crate) fn with_main_file(&self, name: &str, bytes: &[u8]) -> Self {
        let mut outline = self.outline.clone();
        let main = outline.files.iter_mut().find(|file| is_skill_md(file.path.as_str()));
        if let Some((main, path)) = main.zip(name.parse().ok()) {
            (main.path, main.size) = (path, bytes.len() as u64);
            sort_by(&mut outline.files, |a, b| a.path.cmp(&b.path));
        }
        if outline.refusals.is_empty() {
            outline.refusals = exceeded_limits(&outline);
        }
        Self::assemble(outline, &|path| {
            if is_skill_md(path) { Some(bytes) } else { self.content(path) }
        })
    }

    fn assemble<'a>(outline: Outline, content: &dyn Fn(&str) -> Option<&'a [u8]>) -> Self {
        let found = Found::of(outline);
        let mut draft = found.draft();
        for (slot, file) in found.files_to_read().iter().enumerate() {
            let content = content(file.path.as_str());
            if let Some(content) = content.filter(|content| content.len() as u64 == file.size) {
                draft.content(slot).copy_from_slice(content);
            }
        }
        found.finish(draft)
    }
}

/// The skill as it would be installed from the package: with no folder name and no litter.
impl From<Package> for Skill {
    fn from(package: Package) -> Self {
        let files = package.sizes().map(|(path, size)| ListedFile {
            path: path.clone(),
            size,
            executable: false,
            source: FileRef::default(),
            asked_for: false,
            ignored: None,
        });
        let outline = Outline { path: ".".into(), files: files.collect(), ..Outline::default() };
        Self { outline, contents: package }
    }
}
