use crate::document::Document;
use crate::rules::{Check, Findings};
use crate::text::quoted;

rule! {
    /// A description without quotes holds a space and `#`.
    ///
    /// In YAML that starts a comment, so agents silently lose the rest of the line.
    "cut-by-comment", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    if let Some(lost) =
        document.field("description").and_then(|field| document.comment_after(field))
    {
        let message = format!(
            "a space and `#` start a comment, so the description loses {}",
            quoted(&document.text()[lost.clone()])
        );
        findings.add(document.at(lost), message, "put the value in quotes");
    }
}
