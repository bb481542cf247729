use crate::Severity;
use crate::base::text::{BLANK, BOM};
use crate::document::Document;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// A `---` line is missing, is not at the top of the file, or has other text on it.
    ///
    /// Agents look for exactly `---` on the first line and on a later one. Some of them do not even
    /// allow a space after it.
    ///
    /// Trailing white space on a `---` line is a warning. The fix adds a missing closing line where
    /// a blank line or a heading shows that the fields have ended.
    ///
    /// ```text bad
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    ///
    /// List the changes.
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    ///
    /// List the changes.
    /// ```
    "bad-fence", Error, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = &document.fences else { return };
    let (text, open) = (document.text(), fences.open.clone());
    let before = text[..open.start].trim_start_matches(BOM);
    if !before.is_empty() {
        let message = "white space stands before the opening `---`";
        findings
            .add(document.at(open.clone()), message, "make `---` the very start of the file")
            .fix(Repair::replace(open.start - before.len()..open.start, ""));
    }
    let unclosed_at = document.unclosed_at();
    let close = fences.close.as_ref().filter(|_| unclosed_at.is_none());
    if close.is_none() {
        let help = "add a line with `---` after the last field";
        findings
            .add(document.at(open.clone()), "the frontmatter is never closed", help)
            .fix(unclosed_at.map(|at| Repair::close_frontmatter(document, at)));
    }
    for fence in [Some(&open), close].into_iter().flatten() {
        let rest = fence.start + "---".len()..fence.end;
        let more = text[rest.clone()].trim_start_matches('-').trim_start_matches(BLANK);
        let (severity, message) = match text[rest.clone()].trim_matches(BLANK) {
            _ if rest.is_empty() => continue,
            "" => (Severity::Warning, "white space follows `---`, and some agents then miss it"),
            _ => (Severity::Error, "the closing `---` has more on its line"),
        };
        let line_end = if more.is_empty() { "" } else { document.newline() };
        let help = "leave three hyphens alone on the line";
        findings
            .add_as(severity, document.at(rest.clone()), message.into(), help.into())
            .fix(Repair::replace(rest.start..rest.end - more.len(), line_end));
    }
}
