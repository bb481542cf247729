use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// No instructions follow the frontmatter.
    ///
    /// An agent that chooses the skill gets nothing to follow.
    ///
    /// ```text bad
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    "empty-body", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let close = document.fences.as_ref().and_then(|fences| fences.close.clone());
    if let Some(close) = close.filter(|_| document.body_text().trim().is_empty()) {
        findings.add(
            document.at(close),
            "the body is empty",
            "write the instructions after this line",
        );
    }
}
