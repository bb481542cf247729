use crate::base::message::quoted;
use crate::document::yaml::Error;
use crate::document::{Document, Field};
use crate::repair::{Mistake, MistakeKind, Repair};
use crate::rules::{Check, Findings};

rule! {
    /// An unquoted value contains a colon followed by a space.
    ///
    /// In YAML that starts a new key, so the frontmatter does not parse. Some agents repair it, and
    /// the others skip the skill.
    ///
    /// The fix adds quotes. It is skipped if the description contains both kinds of quote and Ziggs
    /// loads the skill: one kind would need an escape, and Ziggs does not process escapes.
    ///
    /// ```yaml bad
    /// description: Drafts notes. Use when: a release is near
    /// ```
    ///
    /// ```yaml good
    /// description: "Drafts notes. Use when: a release is near"
    /// ```
    "unquoted-colon", Error, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    if document.runs_into_body() {
        return;
    }
    for (field, error) in document.frontmatter.all_errors() {
        if let Some(field) = field.filter(|field| is_unquoted_colon(document, field, error)) {
            let message = format!(
                "{} is not valid YAML: a colon and a space start a new key here",
                quoted(&field.key)
            );
            findings
                .add(document.at(error.at..error.at + 1), message, "put the value in quotes")
                .fix(Repair::correct_field(document, field));
        }
    }
}

pub fn is_unquoted_colon(document: &Document<'_>, field: &Field, error: &Error) -> bool {
    Mistake::find(document.text(), field.whole(), error).kind == MistakeKind::Colon
}
