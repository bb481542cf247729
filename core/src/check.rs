//! From a skill to its report.

use crate::document::Document;
use crate::rules::{self, Subject};
use crate::{FileInfo, Severity, Skill, SkillReport, TokenEstimate, is_skill_md, tokens};

/// How to check a skill. The default is what a registry uses.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {}

impl Skill {
    /// Runs every rule, and gives every finding at once.
    pub fn check(&self, _options: &Options) -> SkillReport {
        let document = self.document();
        let findings = rules::run(&Subject { skill: self, document: document.as_ref() });
        let field = |key| document.as_ref()?.field_text(key).map(str::to_owned);
        let files = self.outline.files.iter();
        SkillReport {
            path: self.path().into(),
            name: field("name"),
            description: field("description"),
            license: field("license"),
            valid: findings.iter().all(|finding| finding.severity != Severity::Error),
            digest: self.package().map(|package| package.digest()),
            files: files
                .map(|file| FileInfo { path: file.path.to_string(), size: file.size })
                .collect(),
            left_out: self.outline.left_out.clone(),
            instructions_only: document.is_some() && self.outline.paths().all(is_instructions),
            tokens: document.as_ref().map(|document| self.tokens(document)).unwrap_or_default(),
            findings,
            hosts: Default::default(),
        }
    }

    /// Its `SKILL.md`, if that could be read.
    pub(crate) fn document(&self) -> Option<Document<'_>> {
        let path = self.outline.main_file()?.path.as_str();
        Some(Document::read(path, self.content(path)?))
    }

    fn tokens(&self, document: &Document<'_>) -> TokenEstimate {
        let field = |key| document.field_text(key).map_or(0, tokens::estimate);
        let resources = self.contents.files().filter(|file| !is_skill_md(file.path));
        TokenEstimate {
            description: field("name") + field("description"),
            body: tokens::estimate(document.body_text().trim()),
            resources: resources
                .filter_map(|file| str::from_utf8(file.bytes).ok())
                .map(tokens::estimate)
                .sum(),
        }
    }
}

/// Whether `path` is `SKILL.md` or `references/*.md`.
pub(crate) fn is_instructions(path: &str) -> bool {
    let stem = path.strip_prefix("references/").and_then(|name| name.strip_suffix(".md"));
    path == crate::SKILL_MD || stem.is_some_and(|stem| !stem.is_empty() && !stem.contains('/'))
}
