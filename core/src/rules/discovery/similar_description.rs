use crate::base::message::quoted;
use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// Another skill in the same check is described almost alike.
    ///
    /// A model chooses by the description, so it cannot tell which of the two a task needs. The rule
    /// compares words, not meanings: it reports the later of two skills that share 70% of theirs.
    ///
    /// Copies of one skill, which have the same name, are not reported. Nor is a skill whose name
    /// and description have a subject that the other's lack, such as `kotlin`.
    ///
    /// ```files bad
    /// ../write-notes/SKILL.md: ---<LF>name: write-notes<LF>description: Drafts the release notes.<LF>---
    /// ```
    ///
    /// ```files good
    /// ../write-notes/SKILL.md: ---<LF>name: write-notes<LF>description: Takes minutes.<LF>---<LF>Listen.
    /// ```
    "similar-description", Warning, Check::Lookalike(check)
}

fn check(document: &Document<'_>, other: &str, findings: &mut Findings) {
    if let Some(field) = document.field("description") {
        findings.add(
            document.at(field.key_span.clone()),
            format!("the description is almost the same as that of {}", quoted(other)),
            "say in each description when to choose it over the other, or keep only one of the skills",
        );
    }
}
