use crate::document::Document;
use crate::rules::{Check, Findings};
use crate::yaml::Type;

rule! {
    /// A field that is meant as text looks like a number or a boolean.
    ///
    /// YAML reads `name: 2048` as a number, and agents that expect text skip the skill.
    "number-as-text", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    for key in ["name", "description", "license", "compatibility"] {
        let Some(value) = document.field(key).and_then(|field| field.node()) else { continue };
        if let found @ (Type::Number | Type::Boolean) = value.type_of() {
            let message = format!("without quotes, YAML reads `{key}` as {}", found.phrase());
            findings.add(document.at(value.span.clone()), message, "put the value in quotes");
        }
    }
}
