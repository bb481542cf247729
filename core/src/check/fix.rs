//! The fix loop behind `skillpin check --fix`.
//!
//! Rules propose repairs along with their findings. One repair can expose another problem, so the
//! loop runs in rounds, until no repair is left that is safe for every host.

use super::guard::accept;
use crate::base::limits::FIX_ROUNDS;
use crate::document::Document;
use crate::repair::Repair;
use crate::{Finding, Options, Rule, SKILL_MD, Skill, hosts, rules};

/// What [`Skill::fix`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    /// The repaired skill, ready to check again or to pack.
    pub skill: Skill,
    /// The files that changed.
    pub files: Vec<FixedFile>,
    /// The findings that were repaired, each at its location just before its repair.
    pub fixed: Vec<Finding>,
}

/// A file that was edited, renamed, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FixedFile {
    /// Relative to the skill.
    pub path: String,
    /// The old path, if the file was renamed. It may differ only in letter case.
    pub renamed_from: Option<String>,
    /// The complete new content.
    pub bytes: Vec<u8>,
}

impl Skill {
    /// Applies the unambiguous repairs and changes no other byte. Returns `None` if there is
    /// nothing to repair. No host's verdict gets worse, and a second call finds nothing.
    pub fn fix(&self, options: &Options) -> Option<Fix> {
        let old = self.outline.main_file()?.path.as_str();
        let mut bytes = self.content(old)?.to_vec();
        // Rename the file first, because links to it are repaired to match its new name.
        let mut fixed = Vec::from_iter(self.renaming(old, &bytes, options));
        let renamed = (!fixed.is_empty()).then(|| self.with_main_file(SKILL_MD, &bytes));
        let (skill, path) = renamed.as_ref().map_or((self, old), |skill| (skill, SKILL_MD));
        for _ in 0..FIX_ROUNDS {
            let document = Document::read(path, &bytes);
            let results = rules::run(skill, Some(&document), options, Rule::has_fix);
            let verdicts = hosts::judge(skill, &document);
            let accepted = accept(skill, &document, &verdicts, &bytes, &results.proposals);
            let findings = accepted.proposals.iter().filter_map(|proposal| proposal.finding);
            fixed.extend(findings.map(|index| results.findings[index].clone()));
            let Some(repaired) = accepted.bytes else { break };
            bytes = repaired;
        }
        fixed.iter_mut().for_each(|finding| finding.fixable = true);
        let renamed_from = renamed.is_some().then(|| old.to_owned());
        (!fixed.is_empty()).then(|| Fix {
            skill: self.with_main_file(path, &bytes),
            files: vec![FixedFile { path: path.into(), renamed_from, bytes }],
            fixed,
        })
    }

    /// The finding that asks for the main file to be named `SKILL.md`.
    fn renaming(&self, path: &str, bytes: &[u8], options: &Options) -> Option<Finding> {
        let document = (path != SKILL_MD).then(|| Document::read(path, bytes))?;
        let results = rules::run(self, Some(&document), options, Rule::has_fix);
        let proposal = results.proposals.iter().find(|it| it.repair == Repair::Rename)?;
        results.findings.get(proposal.finding?).cloned()
    }
}
