//! A skill that has been found and is not yet read.

use crate::Skill;
use crate::limits::SKILL_MD_BYTES;
use crate::package::Draft;
use crate::refusal::Refusal;
use crate::skill::{ListedFile, Outline};

/// A skill in a listing, ready to be read.
#[derive(Clone, Debug)]
pub struct Found {
    pub(super) outline: Outline,
}

impl Found {
    pub(super) fn refused(path: String, refusals: Vec<Refusal>) -> Self {
        Self { outline: Outline { path, refusals, ..Outline::default() } }
    }

    /// Where the skill is, as its report will say it.
    pub fn path(&self) -> &str {
        &self.outline.path
    }

    /// The indices of the entries that [`Self::read`] will ask for, in that order.
    pub fn wanted(&self) -> impl Iterator<Item = usize> {
        self.files_to_read().iter().map(|file| file.entry)
    }

    /// Reads the skill. `fill` gets an entry's index, and a buffer of that entry's size to fill.
    pub fn read<E>(
        self,
        mut fill: impl FnMut(usize, &mut [u8]) -> Result<(), E>,
    ) -> Result<Skill, E> {
        let mut draft = self.draft();
        for (slot, entry) in self.wanted().enumerate() {
            fill(entry, draft.content(slot))?;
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
