use crate::document::Document;
use crate::document::yaml::SlipKind;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// The frontmatter is written as JSON is, in a way that some YAML parsers refuse.
    ///
    /// Agents use different parsers. Some refuse a closing bracket that stands under its key, and some
    /// an emoji that is written as two `\u` escapes.
    ///
    /// ```yaml bad
    /// description: "Drafts release notes \ud83d\udcdd"
    /// ```
    ///
    /// ```yaml good
    /// description: "Drafts release notes 📝"
    /// ```
    "unportable-yaml", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    for slip in document.frontmatter.slips.iter().filter(|slip| !slip.kind.is_invalid()) {
        let help = match slip.kind {
            SlipKind::SurrogatePair => "type the character itself",
            _ => "indent it by two spaces",
        };
        let message = format!("some agents cannot parse the frontmatter: {}", slip.kind.phrase());
        findings
            .add(document.at(slip.span.clone()), message, help)
            .fix(Repair::slip(document, slip));
    }
}
