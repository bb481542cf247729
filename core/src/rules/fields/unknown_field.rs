use crate::document::{Document, SPEC_KEYS};
use crate::rules::{Check, Findings};
use crate::text::quoted;

rule! {
    /// The frontmatter has a key that the specification does not define.
    ///
    /// Most agents ignore it, and some give it a meaning. skills-ref and claude.ai refuse the skill.
    "unknown-field", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    for field in
        document.frontmatter.fields.iter().filter(|field| !SPEC_KEYS.contains(&&*field.key))
    {
        let message = format!("the specification has no field {}", quoted(&field.key));
        findings.add(
            document.at(field.key_span.clone()),
            message,
            "move it under `metadata`, unless an agent of yours reads it here",
        );
    }
}
