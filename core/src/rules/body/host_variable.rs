use std::collections::BTreeSet;

use super::rewritten_text::takes_arguments;
use crate::base::message::quoted;
use crate::document::yaml::Node;
use crate::hosts::claude_body::{Placeholder, placeholders};
use crate::rules::{Check, Findings, Subject};
use crate::{HostId, Severity};

rule! {
    /// The body uses a variable that only Claude Code fills in.
    ///
    /// Every other host sends `${CLAUDE_SKILL_DIR}` to its model as it stands. A shell then takes
    /// it for an empty variable, and the command looks for its file at the root of the disk. Even
    /// Claude Code fills in `${CLAUDE_PLUGIN_ROOT}` only for a skill that came in a plugin.
    ///
    /// The same goes for `$ARGUMENTS` and named arguments. A model can usually find those in the
    /// user's message, so they are notes. Each variable is reported once.
    ///
    /// ```markdown bad
    /// Keep drafts in `${CLAUDE_PROJECT_DIR}/drafts`.
    /// ```
    ///
    /// ```markdown good
    /// Keep drafts in the project's `drafts` folder.
    /// ```
    "host-variable", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let (document, hosts) = (subject.document, subject.hosts);
    let only_claude = !hosts.is_empty() && hosts.iter().all(|host| *host == HostId::ClaudeCode);
    let declared = document.field("arguments").and_then(|field| field.node());
    let items = declared.map_or(&[][..], |it| it.list().unwrap_or(std::slice::from_ref(it)));
    let names: BTreeSet<_> =
        items.iter().filter_map(Node::scalar).flat_map(str::split_whitespace).collect();
    let mut reported = BTreeSet::new();
    for (span, placeholder) in placeholders(document.text(), &|word| names.contains(word)) {
        let typed = &document.text()[span.clone()];
        let (severity, who, help) = match placeholder {
            _ if only_claude && !matches!(placeholder, Placeholder::PluginVariable) => continue,
            Placeholder::Position(index) if index >= 10 || !takes_arguments(document) => continue,
            Placeholder::Position(_) | Placeholder::Argument => (
                Severity::Note,
                "Claude Code",
                "say what it stands for, or refer to the user's request",
            ),
            Placeholder::Variable => (Severity::Warning, "Claude Code", help_for(typed)),
            Placeholder::PluginVariable => {
                (Severity::Warning, "a Claude Code plugin", help_for(typed))
            }
        };
        if reported.insert(typed) && !findings.is_full() {
            let message = format!("only {who} fills in {}", quoted(typed));
            findings.add_as(severity, document.at(span), message, help.into());
        }
    }
}

fn help_for(variable: &str) -> &'static str {
    match variable {
        "${CLAUDE_SKILL_DIR}" | "${CLAUDE_PLUGIN_ROOT}" => {
            "write the path from the skill's folder, such as `scripts/collect`: every host tells its model where that is"
        }
        _ => "describe the value in words, so that the model can find it in any host",
    }
}
