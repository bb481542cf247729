use crate::Severity;
use crate::base::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// A field is longer than the specification allows.
    ///
    /// The limits are 64 characters for `name`, 1024 for `description` and 500 for `compatibility`,
    /// counted in code points. `compatibility` is optional, so there it is a warning.
    ///
    /// ```yaml bad
    /// description: Drafts notes for <120 times: releases, >and so on.
    /// ```
    ///
    /// ```yaml good
    /// description: Drafts notes for releases.
    /// ```
    "too-long", Error, Check::Document(check)
}

const LIMITS: [(&str, usize, Severity, &str); 3] = [
    ("name", NAME_CHARS, Severity::Error, "shorten it, and rename the folder to match"),
    (
        "description",
        DESCRIPTION_CHARS,
        Severity::Error,
        "keep what the skill does and when to use it, and move the rest to the body",
    ),
    ("compatibility", COMPATIBILITY_CHARS, Severity::Warning, "move the details to the body"),
];

fn check(document: &Document<'_>, findings: &mut Findings) {
    for (key, limit, severity, help) in LIMITS {
        let Some((field, text)) = document.field(key).zip(document.field_text(key)) else {
            continue;
        };
        let length = text.chars().count();
        if length > limit {
            let message = format!("`{key}` has {length} characters, and the limit is {limit}");
            findings.add_as(severity, document.at(field.mark()), message, help.into());
        }
    }
}
