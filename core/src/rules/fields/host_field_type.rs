use super::misspelt_key::misspellings;
use crate::document::Document;
use crate::document::yaml::{Node, Style, Type};
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// An agent-specific field has a type that those agents refuse.
    ///
    /// `argument-hint` and `metadata.short-description` are text, and YAML reads `[file]` as a list.
    /// `user-invocable` and `disable-model-invocation` are `true` or `false` without quotes. Copilot or
    /// Codex skips a skill that has anything else there, and pi ignores the setting.
    ///
    /// ```yaml bad
    /// argument-hint: [tag]
    /// user-invocable: "yes"
    /// ```
    ///
    /// ```yaml good
    /// argument-hint: "[tag]"
    /// user-invocable: true
    /// ```
    "host-field-type", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    // Check misspelt keys too. Fixing the key but not its value would make a host start rejecting
    // the skill.
    let misspelt: Vec<_> =
        misspellings(document).filter(|(_, intended)| intended.is_some()).collect();
    let misspelt_as = |key| Some(misspelt.iter().find(|(_, intended)| *intended == Some(key))?.0);
    let field = |key| document.field(key).or_else(|| misspelt_as(key));
    let node = |key| field(key)?.node();
    let hint =
        node("argument-hint").filter(|hint| !matches!(hint.type_of(), Type::Text | Type::Null));
    let short = node("metadata").and_then(|metadata| metadata.get("short-description"));
    let short = short.filter(|short| short.scalar().is_none());
    for (key, value) in [("argument-hint", hint), ("short-description", short)] {
        let Some(value) = value else { continue };
        let message = format!("YAML reads `{key}` as {}, not text", value.type_of().phrase());
        let is_one_text = value.style == Style::Flow || value.scalar().is_some();
        findings
            .add(document.at(value.span.clone()), message, "write it as one text, in quotes")
            .fix(Repair::quote(document, value).filter(|_| is_one_text));
    }
    for key in ["user-invocable", "disable-model-invocation"] {
        let Some((field, value)) = field(key).zip(node(key)) else { continue };
        if value.type_of() != Type::Boolean {
            let message = format!("`{key}` is {}, not a boolean", value.type_of().phrase());
            findings
                .add(document.at(field.mark()), message, "write `true` or `false`, without quotes")
                .fix(boolean(value).map(|word| Repair::replace(value.span.clone(), word)));
        }
    }
}

/// These are the spellings that Claude Code takes.
fn boolean(value: &Node) -> Option<&'static str> {
    match value.scalar().filter(|_| value.has_no_properties())?.trim().to_ascii_lowercase().as_str()
    {
        "true" | "yes" | "on" | "1" => Some("true"),
        "false" | "no" | "off" | "0" => Some("false"),
        _ => None,
    }
}
