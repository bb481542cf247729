//! What a rule's function is given to inspect.

use std::cell::Cell;

use super::findings::Findings;
use crate::document::Document;
use crate::document::source::Source;
use crate::package::refusal::Refusal;
use crate::package::skill::Folder;
use crate::{HostId, Skill, SkillName};

pub(crate) struct Subject<'a> {
    pub skill: &'a Skill,
    pub document: &'a Document<'a>,
    /// The hosts that the skill is written for, if any are named.
    pub hosts: &'a [HostId],
    pub allowed_keys: &'a [String],
    /// Set once a rule has visited every link and found none outside the skill. This saves a second
    /// scan.
    pub(super) links_stay_inside: Cell<bool>,
}

impl Subject<'_> {
    /// Whether findings should speak of `host`: it is one of [`Self::hosts`], or none is named.
    pub fn is_for(&self, host: HostId) -> bool {
        self.hosts.is_empty() || self.hosts.contains(&host)
    }

    /// Those of `hosts` that findings should speak of, as in "Codex and OpenCode".
    pub fn among(&self, hosts: &[HostId]) -> Option<String> {
        let labels: Vec<_> =
            hosts.iter().filter(|host| self.is_for(**host)).map(|host| host.label()).collect();
        Some(match labels.split_last()? {
            (only, []) => (*only).into(),
            (last, others) => format!("{} and {last}", others.join(", ")),
        })
    }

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
