//! A skill that has been found and is not yet read.

use crate::Skill;
use crate::base::limits::SKILL_MD_BYTES;
use crate::package::canonical::Draft;
use crate::package::refusal::Refusal;
use crate::package::skill::{ListedFile, Outline};
use crate::package::tree::FileRef;

/// A skill in a listing, ready to be read.
#[derive(Clone, Debug, Default)]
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

    /// Where the skill is, as its report will say it.
    pub fn path(&self) -> &str {
        &self.outline.path
    }

    /// The path of the skill that this one is inside, if there is one.
    pub fn within(&self) -> Option<&str> {
        self.outline.within.as_deref()
    }

    /// The way to its folder from the folder that was searched. It may pass through links.
    pub fn reached_by(&self) -> &[u8] {
        &self.reached_by
    }

    /// Its folder in the tree.
    pub fn real_folder(&self) -> &[u8] {
        &self.real
    }

    /// Whether it would have other files if it were read [as it stands](crate::Origin::as_it_stands).
    pub fn differs_as_it_stands(&self) -> bool {
        let mut reasons = self.outline.left_out.values();
        reasons.any(|reason| *reason != crate::LeftOut::Litter) || !self.outline.links.is_empty()
    }

    /// How many bytes [`Self::read`] will ask for.
    pub fn size(&self) -> u64 {
        self.files_to_read().iter().map(|file| file.size).sum()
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

    /// A refused skill still has its `SKILL.md` checked, so that every finding comes at once.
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

    /// Gives up on the skill: none of what was read can be trusted.
    pub(super) fn fail(mut self, refusal: Refusal) -> Skill {
        self.outline.refusals.push(refusal);
        self.finish(Draft::new(std::iter::empty()))
    }
}
