use crate::document::Document;
use crate::document::yaml::DeviationKind;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// The frontmatter uses JSON syntax that some YAML parsers refuse.
    ///
    /// Agents use different parsers. Some refuse a closing bracket that is aligned with its key,
    /// and some refuse an emoji written as two `\u` escapes.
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
    for deviation in
        document.frontmatter.deviations.iter().filter(|deviation| !deviation.kind.is_invalid())
    {
        let help = match deviation.kind {
            DeviationKind::SurrogatePair => "type the character itself",
            _ => "indent it by two spaces",
        };
        let message =
            format!("some agents cannot parse the frontmatter: {}", deviation.kind.phrase());
        findings
            .add(document.at(deviation.span.clone()), message, help)
            .fix(Repair::deviation(document, deviation));
    }
}
