//! What a rule is given, and how the rules are run.

use std::cell::Cell;

use super::findings::{Findings, Outcome};
use super::{RULES, Rule};
use crate::document::Document;
use crate::refusal::Refusal;
use crate::skill::Folder;
use crate::source::Source;
use crate::{Level, Options, Skill, SkillName};

pub(crate) struct Subject<'a> {
    pub skill: &'a Skill,
    pub document: &'a Document<'a>,
    /// Set once all links have been seen and none leads out of the skill, to spare a second walk.
    pub(super) links_stay_inside: Cell<bool>,
}

impl Subject<'_> {
    /// The name of the skill's own folder, if it has one and a skill may be named so.
    pub fn folder_name(&self) -> Option<&str> {
        let Folder::Real(name) = &self.skill.outline.folder else { return None };
        name.parse::<SkillName>().is_ok().then_some(name)
    }
}

/// What a rule looks at. All but the first run only when there is a `SKILL.md`.
#[derive(Clone, Copy)]
pub(super) enum Check {
    /// Each reason why the input has no package.
    Refusal(fn(&Refusal, &mut Findings)),
    /// `SKILL.md` alone.
    Document(fn(&Document<'_>, &mut Findings)),
    /// `SKILL.md` and the skill around it.
    Skill(fn(&Subject<'_>, &mut Findings)),
    /// Each text file, `SKILL.md` included.
    Text(fn(&Source<'_>, &mut Findings)),
}

/// Runs the rules that `options` leave on and `wanted` picks.
pub(crate) fn run(
    skill: &Skill,
    document: Option<&Document<'_>>,
    options: &Options,
    wanted: fn(&Rule) -> bool,
) -> Outcome {
    let levels =
        RULES.iter().filter(|rule| wanted(rule)).map(|rule| (rule, options.level_of(rule)));
    let mut running: Vec<_> = levels
        .filter(|(_, level)| *level != Level::Off)
        .map(|(rule, level)| (rule.check, Findings::new(rule, level)))
        .collect();
    let subject =
        document.map(|document| Subject { skill, document, links_stay_inside: false.into() });
    for (check, findings) in &mut running {
        match (*check, &subject) {
            (Check::Refusal(check), _) => {
                skill.outline.refusals.iter().for_each(|refusal| check(refusal, findings));
            }
            (Check::Document(check), Some(subject)) => check(subject.document, findings),
            (Check::Skill(check), Some(subject)) => check(subject, findings),
            _ => {}
        }
    }
    if let Some(document) = document
        && running.iter().any(|(check, _)| matches!(check, Check::Text(_)))
    {
        let mut scan = |source: &Source<'_>| {
            for (check, findings) in &mut running {
                if let Check::Text(check) = check {
                    check(source, findings);
                }
            }
        };
        scan(&document.source);
        skill.resources().filter_map(Source::of_file).for_each(|source| scan(&source));
    }
    running.into_iter().map(|(_, findings)| findings).collect()
}
