//! A skill that has been found and is not yet read.

use crate::base::limits::SKILL_MD_BYTES;
use crate::package::canonical::Draft;
use crate::package::refusal::Refusal;
use crate::package::skill::{ListedFile, Outline};
use crate::package::tree::FileRef;
use crate::{Skill, is_skill_md};

/// A skill in a listing, ready to be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    pub(super) outline: Outline,
    pub(super) reached_by: Vec<u8>,
    pub(super) real: Vec<u8>,
}

impl Found {
    pub(super) fn refused(path: String, refusal: Refusal) -> Self {
        Self::of(Outline { path, refusals: vec![refusal], ..Outline::default() })
    }

    pub(super) fn of(outline: Outline) -> Self {
        Self { outline, ..Self::default() }
    }

    /// The skill's path, as shown in its report.
    pub fn path(&self) -> &str {
        &self.outline.path
    }

    /// The path of the enclosing skill, if this one is nested.
    pub fn within(&self) -> Option<&str> {
        self.outline.within.as_deref()
    }

    /// The path to its folder from the folder that was searched. It may pass through symlinks.
    pub fn reached_by(&self) -> &[u8] {
        &self.reached_by
    }

    /// Its folder's real path in the tree, with symlinks resolved.
    pub fn real_folder(&self) -> &[u8] {
        &self.real
    }

    /// Whether its file list would differ under
    /// [`Origin::as_it_stands`](crate::Origin::as_it_stands).
    pub fn differs_as_it_stands(&self) -> bool {
        let mut reasons = self.outline.left_out.values();
        reasons.any(|reason| *reason != crate::LeftOut::Litter) || !self.outline.links.is_empty()
    }

    /// How many bytes [`Self::read`] will ask for.
    pub fn size(&self) -> u64 {
        self.files_to_read().iter().map(|file| file.size).sum()
    }

    /// Where its `SKILL.md` is read from, unless that is missing or too large.
    pub fn main_file(&self) -> Option<&FileRef> {
        let main = self.files_to_read().iter().find(|file| is_skill_md(file.path.as_str()));
        main.map(|file| &file.source)
    }

    /// The files that [`Self::read`] will ask for, in that order.
    pub fn wanted(&self) -> impl Iterator<Item = (&FileRef, u64)> {
        self.files_to_read().iter().map(|file| (&file.source, file.size))
    }

    /// Reads the skill. `fill` gets a file, and a buffer of that file's size to fill.
    pub fn read<E>(
        self,
        mut fill: impl FnMut(&FileRef, &mut [u8]) -> Result<(), E>,
    ) -> Result<Skill, E> {
        let mut draft = self.draft();
        for (slot, (file, _)) in self.wanted().enumerate() {
            fill(file, draft.content(slot))?;
        }
        Ok(self.finish(draft))
    }

    /// Every file, unless the skill is refused.
    pub(crate) fn files_to_pack(&self) -> Option<&[ListedFile]> {
        self.outline.refusals.is_empty().then_some(&self.outline.files)
    }

    /// A refused skill still has its `SKILL.md` checked, so that one run reports every finding.
    pub(super) fn files_to_read(&self) -> &[ListedFile] {
        let main = self.outline.main_file().filter(|main| main.size <= SKILL_MD_BYTES);
        self.files_to_pack().unwrap_or(main.map_or(&[], std::slice::from_ref))
    }

    pub(super) fn draft(&self) -> Draft {
        Draft::new(self.files_to_read().iter().map(|file| (&file.path, file.size)))
    }

    pub(super) fn finish(self, draft: Draft) -> Skill {
        Skill { outline: self.outline, contents: draft.seal() }
    }

    /// Marks the skill as refused, and discards whatever was read.
    pub(super) fn fail(mut self, refusal: Refusal) -> Skill {
        self.outline.refusals.push(refusal);
        self.finish(Draft::new(std::iter::empty()))
    }
}
