use std::ops::Range;

use crate::base::message::quoted;
use crate::base::text::{BLANK, lines};
use crate::document::yaml::Style;
use crate::document::{Document, Field};
use crate::repair::{Repair, quote};
use crate::rules::{Check, Findings};

rule! {
    /// An unquoted description contains a space followed by `#`.
    ///
    /// In YAML that starts a comment, so agents silently lose the rest of the line.
    ///
    /// The fix adds quotes if a word directly follows the `#`. It leaves `# ` alone, which may be a
    /// real comment.
    ///
    /// ```yaml bad
    /// description: Drafts notes for ticket #41 and its children
    /// ```
    ///
    /// ```yaml good
    /// description: "Drafts notes for ticket #41 and its children"
    /// ```
    "cut-by-comment", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(field) = document.field("description") else { return };
    let Some(lost) = document.comment_after(field).or_else(|| wrapped(document, field)) else {
        return;
    };
    let comment = document.text()[lost.clone()].trim_end();
    let start = if field.span.is_empty() { lost.start } else { field.span.start };
    let whole = start..lost.start + comment.len();
    let is_text = reads_as_text(comment);
    let message =
        format!("a space and `#` start a comment, so the description loses {}", quoted(comment));
    findings
        .add(document.at(lost), message, "put the value in quotes")
        .fix(is_text.then(|| Repair::replace(whole.clone(), quote(&document.text()[whole]))));
}

/// Whether a comment looks like part of the text: `#41` does, and `# why` does not.
fn reads_as_text(comment: &str) -> bool {
    comment.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| c > ' ' && c != '#'))
}

/// A continuation line of an unquoted value that happens to start with `#`.
fn wrapped(document: &Document<'_>, field: &Field) -> Option<Range<usize>> {
    field.node().filter(|node| node.style == Style::Plain && node.has_no_properties())?.scalar()?;
    let line = lines(&document.text()[field.span.end..]).nth(1)?;
    let (text, end) = (line.text.trim_start_matches(BLANK), field.span.end + line.span().end);
    (text != line.text && reads_as_text(text)).then_some(end - text.len()..end)
}
