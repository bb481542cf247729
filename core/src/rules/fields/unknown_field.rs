use super::misspelt_key::misspellings;
use crate::base::message::quoted;
use crate::document::{Document, SPEC_KEYS, is_host_key};
use crate::rules::{Check, Findings};

rule! {
    /// The frontmatter has a key that the specification does not define.
    ///
    /// Most agents ignore it, and some give it a meaning. skills-ref and claude.ai refuse the skill.
    ///
    /// ```yaml bad
    /// author: Release team
    /// ```
    ///
    /// ```yaml good
    /// metadata:
    ///   author: Release team
    /// ```
    "unknown-field", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let end = document.unclosed_at().unwrap_or(usize::MAX);
    for (field, intended) in misspellings(document) {
        if findings.is_full() || field.key_span.start >= end {
            return;
        } else if SPEC_KEYS.contains(&&*field.key) || intended.is_some() {
            continue;
        }
        let help = if is_host_key(&field.key) {
            "some agents read it; remove it only if the skill is for claude.ai or must pass skills-ref"
        } else if field.key.contains(' ') {
            "if this line continues the value above it, indent it and put that value in quotes"
        } else {
            "move it under `metadata`, unless an agent of yours reads it here"
        };
        let message = format!("the specification has no field {}", quoted(&field.key));
        findings.add(document.at(field.key_span.clone()), message, help);
    }
}
