//! Checks a skill against the rules and the host models, and applies fixes.

mod fix;
mod guard;
mod risks;
mod secrets;
mod set;

use std::collections::BTreeMap;

pub use fix::{Fix, FixedFile};
pub use risks::KnownRisks;
pub use secrets::Secret;
pub use set::SkillSet;

use crate::base::name::is_kebab;
use crate::base::sort::sort_by;
use crate::base::tokens;
use crate::capabilities::{self, Found};
use crate::document::Document;
use crate::package::is_instructions;
use crate::{
    FileInfo, Finding, HostId, HostReport, Options, Severity, Skill, SkillReport, TokenEstimate,
    hosts, mask_credentials, rules, text_of,
};

impl Skill {
    /// Runs every rule that `options` enables, and reports all findings together.
    pub fn check(&self, options: &Options) -> SkillReport {
        let document = self.document();
        let hosts =
            document.as_ref().map(|document| hosts::judge(self, document)).unwrap_or_default();
        let findings = self.findings(document.as_ref(), &hosts, options);
        let field = |key| document.as_ref()?.field_text(key);
        let masked = |key| field(key).map(|text| mask_credentials(text).into_owned());
        let files = self.outline.files.iter();
        let mut can_run = false;
        let mut note = |found: &Found<'_>| {
            can_run |= capabilities::can_run(found.kind, found.text);
            true
        };
        let capabilities = document.as_ref().map(|it| capabilities::list(self, it, &mut note));
        SkillReport {
            path: self.path().into(),
            within: self.outline.within.clone(),
            name: field("name").filter(|name| is_kebab(name)).map(Into::into).or(masked("name")),
            description: masked("description"),
            license: masked("license"),
            valid: findings.iter().all(|finding| finding.severity != Severity::Error),
            digest: self.package().map(|package| package.digest()),
            files: files
                .map(|file| FileInfo { path: file.path.to_string(), size: file.size })
                .collect(),
            left_out: self.outline.left_out.keys().cloned().collect(),
            left_out_reasons: self.outline.left_out.clone(),
            instructions_only: document.is_some()
                && !can_run
                && self.outline.paths().all(is_instructions),
            capabilities: capabilities.unwrap_or_default(),
            tokens: document.as_ref().map(|document| self.tokens(document)).unwrap_or_default(),
            findings,
            hosts,
        }
    }

    /// The hosts' verdicts on the package alone, or `None` if they must equal those of
    /// [`Self::check`]. They can differ because a check sees the source folder, including its
    /// symlinks and excluded files.
    pub fn judge_package(&mut self) -> Option<BTreeMap<HostId, HostReport>> {
        if self.outline.left_out.is_empty() && self.outline.links.is_empty() {
            return None;
        }
        let left_out = std::mem::take(&mut self.outline.left_out);
        let links = std::mem::take(&mut self.outline.links);
        let verdicts = self.document().map(|document| hosts::judge(self, &document));
        (self.outline.left_out, self.outline.links) = (left_out, links);
        verdicts
    }

    /// The parsed `SKILL.md`, if it could be read.
    fn document(&self) -> Option<Document<'_>> {
        let path = self.outline.main_file()?.path.as_str();
        Some(Document::read(path, self.content(path)?))
    }

    /// Runs the rules and marks the fixable findings.
    fn findings(
        &self,
        document: Option<&Document<'_>>,
        verdicts: &guard::Verdicts,
        options: &Options,
    ) -> Vec<Finding> {
        let results = rules::run(self, document, options, |_| true);
        let mut findings = results.findings;
        if let Some((document, main)) = document.zip(self.main_file()) {
            let accepted = guard::accept(self, document, verdicts, main.bytes, &results.proposals);
            for index in accepted.proposals.iter().filter_map(|proposal| proposal.finding) {
                findings[index].fixable = true;
            }
        }
        rules::narrow(&mut findings, verdicts, options);
        sort_findings(&mut findings);
        findings
    }

    fn tokens(&self, document: &Document<'_>) -> TokenEstimate {
        let field = |key| document.field_text(key).map_or(0, tokens::estimate);
        TokenEstimate {
            description: field("name") + field("description"),
            body: tokens::estimate(document.body_text().trim()),
            resources: self
                .resources()
                .filter_map(|file| text_of(file.path, file.bytes).ok())
                .map(|text| tokens::estimate(&text))
                .sum(),
        }
    }
}

/// Errors come first, then file order.
fn sort_findings(findings: &mut Vec<Finding>) {
    let is_minor = |finding: &Finding| finding.severity != Severity::Error;
    sort_by(findings, |a, b| (is_minor(a), &a.place).cmp(&(is_minor(b), &b.place)));
}
