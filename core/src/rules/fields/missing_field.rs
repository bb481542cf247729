use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// `name` or `description` is missing or empty.
    ///
    /// The specification requires both. An agent sees nothing else of a skill until it chooses to use it.
    "missing-field", Error, Check::Document(check)
}

const REQUIRED: [(&str, &str); 2] = [
    ("name", "add `name:` with the name of the skill's folder"),
    ("description", "add `description:` with what the skill does and when to use it"),
];

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = &document.fences else { return };
    for (key, help) in REQUIRED {
        match document.field(key) {
            None if document.frontmatter.is_complete() => {
                findings.add(
                    document.at(fences.open.clone()),
                    format!("the frontmatter has no `{key}`"),
                    help,
                );
            }
            Some(field)
                if document.field_text(key).is_none()
                    && field.node().is_some_and(|node| node.scalar().is_some()) =>
            {
                findings.add(document.at(field.mark()), format!("`{key}` is empty"), help);
            }
            _ => {}
        }
    }
}
