//! Known frontmatter keys, and detection of misspelt ones.

use crate::base::spelling::{distance, normalized};

/// The keys that the specification defines.
pub(crate) const SPEC_KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/// Keys that hosts define beyond the specification.
const HOST_KEYS: [&str; 20] = [
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "user-invocable",
    "disallowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
    "triggers",
    "dependencies",
    "tools",
    "scripts",
    "references",
    "assets",
];
/// Keys that no host reads and many authors write.
const CUSTOMARY_KEYS: [&str; 4] = ["version", "author", "tags", "homepage"];
/// Keys whose value is always text, so brackets or colons in it are not meant as YAML syntax.
const TEXT_KEYS: [&str; 5] = ["name", "description", "when_to_use", "argument-hint", "title"];

pub(crate) fn is_host_key(key: &str) -> bool {
    HOST_KEYS.contains(&key)
}

/// Whether `word` at the start of a line is more likely a key than prose.
pub(crate) fn is_usual_key(word: &str) -> bool {
    SPEC_KEYS.contains(&word) || is_host_key(word) || CUSTOMARY_KEYS.contains(&word)
}

pub(crate) fn holds_text(key: &str) -> bool {
    TEXT_KEYS.contains(&key)
}

/// If `key` is a misspelling of a known key, returns that key.
pub(crate) fn intended_key(key: &str) -> Option<&'static str> {
    if is_usual_key(key) || key.len() > 32 {
        return None;
    }
    let typed = normalized(key);
    let is_intended = |known: &&str| {
        // It has at most two separators, and at most two edits are allowed.
        if known.len().abs_diff(typed.len()) > 4 {
            return false;
        }
        let spelt = normalized(known);
        // Allow no edits in a short key, which is one edit from real words: `mode`, `path`, `game`.
        let most_edits = match spelt.len() {
            _ if *known == "license" => 1,
            ..=7 => 0,
            8..=10 => 1,
            _ => 2,
        };
        // `description_zh` is a key of its own, and so is a singular such as `trigger`.
        let is_other = (typed.len() > spelt.len() + 1 && typed.starts_with(&spelt))
            || (is_host_key(known) && !known.contains(['-', '_']) && typed != spelt);
        !is_other && distance(&typed, &spelt, most_edits).is_some()
    };
    let short_forms = [("nmae", "name"), ("naem", "name"), ("desc", "description")];
    let short = short_forms.into_iter().find(|(short, _)| *short == typed);
    short
        .map(|(_, known)| known)
        .or_else(|| SPEC_KEYS.into_iter().chain(HOST_KEYS).find(is_intended))
}
