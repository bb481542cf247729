use crate::base::limits::BODY_LINES;
use crate::document::Document;
use crate::rules::{At, Check, Findings};

rule! {
    /// The body has more than 500 lines.
    ///
    /// The specification advises staying under 500 lines. The longer the instructions are, the more
    /// of them an agent overlooks.
    ///
    /// ```markdown bad
    /// <501 times: - One more case.<LF>>
    /// ```
    ///
    /// ```markdown good
    /// The cases are in `references/cases.md`.
    /// ```
    ///
    /// ```files good
    /// references/cases.md: <501 times: - One more case.<LF>>
    /// ```
    "long-body", Note, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let count = 1 + memchr::memchr_iter(b'\n', document.body_text().trim().as_bytes()).count();
    if count > BODY_LINES {
        findings.add(
            At::File(document.source.path),
            format!("the body has {count} lines; the advice is {BODY_LINES}"),
            "move what only some tasks need to files in `references/`",
        );
    }
}
