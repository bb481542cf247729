use crate::Severity;
use crate::base::message::quoted;
use crate::document::yaml::{Node, Style, Type};
use crate::document::{Document, holds_text};
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// A standard field has the wrong type: a list or a map instead of text, or the reverse.
    ///
    /// In `name` and `description` this is an error. YAML reads a value in brackets as a list or a
    /// map even when it is meant as text, and does the same with indented lines that contain a
    /// colon. Codex skips a skill whose `metadata` is not a map. A list in `allowed-tools`, or a
    /// list or map inside `metadata`, works in nearly every agent, so those are only notes.
    ///
    /// The fix quotes a description, and converts `metadata` from a JSON string to a map.
    ///
    /// ```yaml bad
    /// metadata: '{"author": "Release team"}'
    /// ```
    ///
    /// ```yaml good
    /// metadata:
    ///   author: "Release team"
    /// ```
    "field-type", Warning, Check::Document(check), fixes
}

const TEXT_FIELDS: [(&str, Severity); 5] = [
    ("name", Severity::Error),
    ("description", Severity::Error),
    ("license", Severity::Warning),
    ("compatibility", Severity::Warning),
    ("allowed-tools", Severity::Warning),
];

fn check(document: &Document<'_>, findings: &mut Findings) {
    let node = |key| document.field(key)?.node();
    for (key, severity) in TEXT_FIELDS {
        let Some(value) = node(key).filter(|value| value.scalar().is_none()) else { continue };
        let (severity, help) = match (key, value.type_of(), value.style) {
            ("allowed-tools", Type::List, _) => (
                Severity::Note,
                "agents take a list too; the specification has the tools on one line, with spaces between",
            ),
            (_, _, Style::Flow) => (severity, "put the value in quotes"),
            _ => (severity, "write it as one text; put `>-` after the colon to use several lines"),
        };
        let message = format!("`{key}` is {}, not text", value.type_of().phrase());
        let is_text = key != "name" && holds_text(key) && is_prose(document, value);
        findings
            .add_as(severity, document.at(value.span.clone()), message, help.into())
            .fix(Repair::quote(document, value).filter(|_| is_text));
    }
    if let Some(metadata) = node("metadata").filter(|value| value.type_of() != Type::Null) {
        check_metadata(document, metadata, findings);
    }
}

/// Whether a list or a map is really prose: words in brackets, or sentences that contain a colon.
fn is_prose(document: &Document<'_>, value: &Node) -> bool {
    let typed = &document.text()[value.span.clone()];
    match value.style {
        Style::Flow => typed.contains(char::is_alphabetic) && !typed.contains('"'),
        _ => value.keys().any(|key| key.contains(' ')) && !typed.contains('#'),
    }
}

fn check_metadata(document: &Document<'_>, metadata: &Node, findings: &mut Findings) {
    let Some(pairs) = metadata.map() else {
        let message = format!("`metadata` is {}, not a map", metadata.type_of().phrase());
        let help = "write `key: value` lines under it, indented";
        return findings
            .add(document.at(metadata.span.clone()), message, help)
            .fix(Repair::json_to_block(document, metadata));
    };
    for (key, value) in pairs.iter().filter(|(_, value)| value.scalar().is_none()) {
        let name = quoted(key.scalar().unwrap_or_default());
        let message = format!(
            "{name} in `metadata` is {}, and the specification has only text there",
            value.type_of().phrase()
        );
        let help = "write it as one text, if no agent of yours needs it so";
        findings.add_as(Severity::Note, document.at(key.span.clone()), message, help.into());
    }
}
