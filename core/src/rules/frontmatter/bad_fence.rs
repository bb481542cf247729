use crate::Severity;
use crate::document::Document;
use crate::rules::{Check, Findings};
use crate::source::BOM;
use crate::text::BLANK;

rule! {
    /// A `---` line is missing, is not first, or has something else on it.
    ///
    /// Agents look for exactly `---` on the first line and on a later one. Some of them do not even
    /// allow a space after it.
    "bad-fence", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = &document.fences else { return };
    let text = document.text();
    let before = &text[..fences.open.start];
    if !before.strip_prefix(BOM).unwrap_or(before).is_empty() {
        let message = "white space stands before the opening `---`";
        findings.add(
            document.at(fences.open.clone()),
            message,
            "make `---` the very start of the file",
        );
    }
    if fences.close.is_none() {
        let help = "add a line with `---` after the last field";
        findings.add(document.at(fences.open.clone()), "the frontmatter is never closed", help);
    }
    for fence in [Some(&fences.open), fences.close.as_ref()].into_iter().flatten() {
        let rest = fence.start + "---".len()..fence.end;
        let (severity, message) = match text[rest.clone()].trim_matches(BLANK) {
            _ if rest.is_empty() => continue,
            "" => (Severity::Warning, "white space follows `---`, and some agents then miss it"),
            _ => (Severity::Error, "the closing `---` has more on its line"),
        };
        findings.add_as(
            severity,
            document.at(rest),
            message.into(),
            "leave three hyphens alone on the line".into(),
        );
    }
}
