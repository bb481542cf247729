use crate::Severity;
use crate::document::Document;
use crate::rules::{Check, Findings};
use crate::text::quoted;
use crate::yaml::{Style, Type};

rule! {
    /// A field of the specification is a list or a map where text is meant, or the other way round.
    ///
    /// That is an error in `name` and `description`. A value in brackets is a list or a map to YAML,
    /// even when it is meant as a placeholder.
    "field-type", Warning, Check::Document(check)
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
        findings.add_as(severity, document.at(value.span.clone()), message, help.into());
    }
    let Some(metadata) = node("metadata").filter(|value| value.type_of() != Type::Null) else {
        return;
    };
    let Some(pairs) = metadata.map() else {
        let message = format!("`metadata` is {}, not a map", metadata.type_of().phrase());
        findings.add(
            document.at(metadata.span.clone()),
            message,
            "write `key: value` lines under it, indented",
        );
        return;
    };
    for (key, value) in pairs.iter().filter(|(_, value)| value.scalar().is_none()) {
        let name = quoted(key.scalar().unwrap_or_default());
        let message = format!(
            "{name} in `metadata` is {}, and the specification has only text there",
            value.type_of().phrase()
        );
        findings.add_as(
            Severity::Note,
            document.at(key.span.clone()),
            message,
            "write it as one text, if no agent of yours needs it so".into(),
        );
    }
}
