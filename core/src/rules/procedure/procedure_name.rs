use crate::base::message::quoted;
use crate::document::Document;
use crate::rules::verbs::is_verb;
use crate::rules::{Check, Findings};

rule! {
    /// The name is not a verb and then a noun.
    ///
    /// A procedure is named for the one job that it does, so that a list of them reads as a list of what
    /// the agent can do. The rule knows about 400 English verbs and the usual endings of others.
    ///
    /// ```yaml bad
    /// name: notes-helper
    /// ```
    ///
    /// ```yaml good
    /// name: draft-notes
    /// ```
    "procedure-name", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some((field, name)) = document.field("name").zip(document.field_text("name")) else {
        return;
    };
    let fault = match name.to_ascii_lowercase().split_once(['-', '_', ' ']) {
        None | Some((_, "")) => "is one word",
        Some((first, _)) if is_verb(first) => return,
        Some(_) => "does not start with a verb",
    };
    findings.add(
        document.at(field.mark()),
        format!("the name {} {fault}", quoted(name)),
        "name a procedure with a verb and a noun, as in `approve-refund`",
    );
}
