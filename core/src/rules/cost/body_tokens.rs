use crate::base::limits::BODY_TOKENS;
use crate::base::tokens;
use crate::document::Document;
use crate::rules::{At, Check, Findings};

rule! {
    /// The body costs more than 5,000 tokens.
    ///
    /// An agent loads the whole body whenever it uses the skill, and the specification advises
    /// staying under 5,000 tokens. A file in `references/` is loaded only when a task needs it.
    ///
    /// ```markdown bad
    /// <800 times: One more case and its remedy. >
    /// ```
    ///
    /// ```markdown good
    /// If a step fails, look it up in `references/remedies.md`.
    /// ```
    ///
    /// ```files good
    /// references/remedies.md: <800 times: One more case and its remedy. >
    /// ```
    "body-tokens", Note, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    if let Some(cost) = tokens::over_limit(document.body_text().trim(), BODY_TOKENS) {
        findings.add(
            At::File(document.source.path),
            format!("the body costs about {cost} tokens on each use; the advice is {BODY_TOKENS}"),
            "move what only some tasks need to files in `references/`",
        );
    }
}
