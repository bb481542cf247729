//! The findings that come from comparing the skills of one input.

use super::sort_findings;
use crate::rules::{self, Lookalikes};
use crate::{Options, Severity, Skill, SkillReport};

/// The skills of an input so far. Each is compared with those before it, so that reports can be
/// given out one by one, and no skill has to stay in memory.
#[derive(Default)]
pub struct SkillSet {
    outermost: Lookalikes,
    nested: Lookalikes,
}

impl SkillSet {
    /// Adds the skill at `index` of the input, and completes `report`, which is that of
    /// [`Skill::check`]. Give the skills in order; one may be given again after an edit. A skill
    /// within another is compared only with other such skills.
    pub fn add(
        &mut self,
        index: usize,
        skill: &Skill,
        report: &mut SkillReport,
        options: &Options,
    ) {
        let peers = if skill.within().is_none() { &mut self.outermost } else { &mut self.nested };
        if let (Some(name), Some(description)) = (&report.name, &report.description)
            && let Some((_, other)) = peers.add(index, name, description)
            && let Some(document) = skill.document()
        {
            report.findings.extend(rules::run_on_lookalike(&document, other, options).findings);
            report.valid = report.findings.iter().all(|it| it.severity != Severity::Error);
            sort_findings(&mut report.findings);
        }
    }
}
