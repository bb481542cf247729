use crate::document::Document;
use crate::fix::Repair;
use crate::rules::{Check, Findings};
use crate::source::BOM;

rule! {
    /// `SKILL.md` starts with a byte order mark.
    ///
    /// Some Windows editors write this invisible character. Several agents then miss the `---` after
    /// it, and skip the skill.
    "bom", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    if document.text().starts_with(BOM) {
        let message = "the file starts with a byte order mark (BOM), which hides the frontmatter from some agents";
        findings
            .add(document.at(0..0), message, "save it as UTF-8 without a BOM")
            .fix(Repair::replace(0..BOM.len(), ""));
    }
}
