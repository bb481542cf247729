use crate::base::limits::DESCRIPTION_TOKENS;
use crate::base::tokens;
use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// The description costs more than 200 tokens.
    ///
    /// Every installed skill's description is in every prompt, whether the skill is used or not.
    /// The specification assumes about 100 tokens for a description.
    ///
    /// ```yaml bad
    /// description: Drafts notes. Use for <40 times: releases, changelogs, >and so on.
    /// ```
    ///
    /// ```yaml good
    /// description: Drafts notes. Use for releases and changelogs.
    /// ```
    "description-tokens", Note, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some((field, text)) = document.field("description").zip(document.field_text("description"))
    else {
        return;
    };
    if let Some(cost) = tokens::over_limit(text, DESCRIPTION_TOKENS) {
        findings.add(
            document.at(field.key_span.clone()),
            format!("the description costs about {cost} tokens, in every prompt"),
            "keep what the skill does and when to use it, and move the rest to the body",
        );
    }
}
