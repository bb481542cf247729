//! What a rule's function is given to inspect.

use std::cell::Cell;

use super::findings::Findings;
use super::options::Options;
use crate::document::Document;
use crate::document::source::Source;
use crate::package::refusal::Refusal;
use crate::package::skill::Folder;
use crate::{Skill, SkillName};

pub(crate) struct Subject<'a> {
    pub skill: &'a Skill,
    pub document: &'a Document<'a>,
    pub options: &'a Options,
    /// Set once a rule has visited every link and found none outside the skill. This saves a second
    /// scan.
    pub(super) links_stay_inside: Cell<bool>,
}

impl Subject<'_> {
    /// The name of the skill's folder, if it has one and that is a valid skill name.
    pub fn folder_name(&self) -> Option<&str> {
        let Folder::Real(name) = &self.skill.outline.folder else { return None };
        name.parse::<SkillName>().is_ok().then_some(name)
    }
}

/// A rule's function, by the input that it inspects. All but `Refusal` run only when there is a
/// `SKILL.md`.
#[derive(Clone, Copy)]
pub(super) enum Check {
    /// Each reason why the input has no package.
    Refusal(fn(&Refusal, &mut Findings)),
    /// `SKILL.md` alone.
    Document(fn(&Document<'_>, &mut Findings)),
    /// `SKILL.md` together with the skill's other files.
    Skill(fn(&Subject<'_>, &mut Findings)),
    /// Each text file, `SKILL.md` included.
    Text(fn(&Source<'_>, &mut Findings)),
    /// `SKILL.md`, and the name of an earlier skill in its set that is described almost alike.
    Lookalike(fn(&Document<'_>, &str, &mut Findings)),
}
