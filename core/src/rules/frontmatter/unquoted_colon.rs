use crate::document::{Document, Field};
use crate::rules::{Check, Findings};
use crate::text::quoted;
use crate::yaml::Error;

rule! {
    /// A value without quotes holds a colon and a space.
    ///
    /// In YAML that starts a new key, so the frontmatter does not parse. Some agents repair it, and
    /// the others skip the skill.
    "unquoted-colon", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    for (field, error) in document.frontmatter.all_errors() {
        if let Some(field) = field.filter(|field| is_unquoted_colon(document, field, error)) {
            let message = format!(
                "{} is not valid YAML: a colon and a space start a new key here",
                quoted(&field.key)
            );
            findings.add(document.at(error.at..error.at + 1), message, "put the value in quotes");
        }
    }
}

pub fn is_unquoted_colon(document: &Document<'_>, field: &Field, error: &Error) -> bool {
    let text = document.text();
    error.says("mapping values are not allowed")
        && text[error.at..].starts_with(':')
        && !text[field.span.start..].starts_with(['"', '\'', '|', '>'])
}
