use super::misspelt_key::misspellings;
use crate::repair::{Repair, scalar};
use crate::rules::{Check, Findings, Subject};

rule! {
    /// `name` or `description` is missing or empty.
    ///
    /// The specification requires both. An agent sees nothing else of a skill until it chooses to use it.
    ///
    /// The fix adds the folder's name as `name`, if that is a valid one.
    ///
    /// ```text bad
    /// ---
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    "missing-field", Error, Check::Skill(check), fixes
}

const REQUIRED: [(&str, &str); 2] = [
    ("name", "add `name:` with the name of the skill's folder"),
    ("description", "add `description:` with what the skill does and when to use it"),
];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let Some(fences) = &document.fences else { return };
    for (key, help) in REQUIRED {
        match document.field(key) {
            None if document.frontmatter.is_complete() => {
                let message = format!("the frontmatter has no `{key}`");
                findings
                    .add(document.at(fences.open.clone()), message, help)
                    .fix(add_name(subject, fences.inside.start).filter(|_| key == "name"));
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

/// Adds `name`, unless the frontmatter has a parse error or a misspelt key that may be hiding an
/// existing one.
fn add_name(subject: &Subject<'_>, at: usize) -> Option<Repair> {
    let (document, name) = (subject.document, subject.folder_name()?);
    let fields = &document.frontmatter.fields;
    let is_hidden = misspellings(document).any(|(_, intended)| intended == Some("name"));
    let is_flush = document.text()[..fields.first()?.key_span.start].ends_with('\n');
    (document.frontmatter.yaml.is_ok() && is_flush && !is_hidden)
        .then(|| Repair::replace(at..at, ["name: ", &scalar(name), document.newline()].concat()))
}
