use super::misspelt_key::misspellings;
use crate::Severity;
use crate::base::message::quoted;
use crate::document::{SPEC_KEYS, is_host_key};
use crate::rules::{Check, Findings, Subject};

rule! {
    /// The frontmatter has a key that neither the specification nor a known agent defines.
    ///
    /// Whatever the key was meant to do, it does not. One that only describes the skill, such as
    /// `version` or `author`, loses nothing by that, so it is a note. So is one that lists what the
    /// skill needs, such as `requires` or `env`, which other tools read. The host verdicts show the
    /// few agents that refuse a skill with any extra key.
    ///
    /// To accept a key that a tool of yours reads, list it in `allowed-keys` in `skillpin.toml`.
    ///
    /// ```yaml bad
    /// timeout: 30
    /// ```
    ///
    /// ```yaml good
    /// metadata:
    ///   timeout: 30
    /// ```
    "unknown-field", Warning, Check::Skill(check)
}

/// Keys that describe a skill to people and catalogs, and those of OpenClaw's commands.
const HARMLESS: &str = "version author authors maintainer owner tags keywords category title slug \
    homepage repository source url changelog created updated date emoji icon platforms \
    command-dispatch command-tool command-arg-mode links";
/// Keys that list what a skill needs, for ClawHub, Hermes and people.
const NEEDS: [&str; 6] =
    ["requires", "requirements", "prerequisites", "env", "primaryEnv", "credentials"];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let end = document.unclosed_at().unwrap_or(usize::MAX);
    for (field, intended) in misspellings(document) {
        let key = &*field.key;
        if findings.is_full() || field.key_span.start >= end {
            return;
        } else if SPEC_KEYS.contains(&key)
            || is_host_key(key)
            || intended.is_some()
            || subject.allowed_keys.contains(&field.key)
        {
            continue;
        }
        let is_harmless = HARMLESS.split(' ').any(|it| it == key)
            || NEEDS.contains(&key)
            || ["required_", "required-"].iter().any(|start| key.starts_with(start))
            || ["_url", "-url", "_notes", "-notes"].iter().any(|ending| key.ends_with(ending));
        let help = if key.contains(' ') {
            "if this line continues the value above it, indent it and put that value in quotes"
        } else {
            "move it under `metadata`; if a tool of yours reads it here, add it to `allowed-keys`"
        };
        findings.add_as(
            if is_harmless { Severity::Note } else { Severity::Warning },
            document.at(field.key_span.clone()),
            format!("the specification has no field {}", quoted(key)),
            help.into(),
        );
    }
}
