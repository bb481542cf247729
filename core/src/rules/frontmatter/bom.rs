use crate::base::text::BOM;
use crate::document::Document;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// `SKILL.md` starts with a byte order mark.
    ///
    /// Some Windows editors write this invisible character. Several agents then miss the `---` after
    /// it, and skip the skill.
    ///
    /// ```text bad
    /// <U+FEFF>---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    "bom", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let marks = document.text().len() - document.text().trim_start_matches(BOM).len();
    if marks > 0 {
        let message = "the file starts with a byte order mark (BOM), which hides the frontmatter from some agents";
        findings
            .add(document.at(0..0), message, "save it as UTF-8 without a BOM")
            .fix(Repair::replace(0..marks, ""));
    }
}
