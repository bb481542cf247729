//! When to suggest a store description.

pub const HINT: &str = "The store shows this in place of the skill's own description. The file and its digest do not change.";
pub const ADVICE: &str = "This skill's description tells an agent when to load it. \
    Write a store description that tells a person what it does.";

/// Wordings that address an agent, in lower case.
const TRIGGERS: [&str; 16] = [
    "use when",
    "use whenever",
    "use this",
    "use it when",
    "use for",
    "use if",
    "use only",
    "used when",
    "use proactively",
    "when the user",
    "whenever the user",
    "trigger when",
    "triggers when",
    "triggers on",
    "activate when",
    "invoke when",
];

/// Whether a description says when an agent should load the skill, as "Use when..." does.
pub fn reads_as_trigger(description: &str) -> bool {
    let words: Vec<_> = description
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .collect();
    let line = format!(" {} ", words.join(" ").to_ascii_lowercase());
    TRIGGERS.iter().any(|trigger| line.contains(&format!(" {trigger} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_whole_words_anywhere() {
        for text in
            ["Use when a release is near.", "Drafts notes. USE\nWHEN: asked", "Use this skill"]
        {
            assert!(reads_as_trigger(text), "{text}");
        }
        for text in ["Drafts release notes.", "Finds misuse when it happens.", "Easy to use forms."]
        {
            assert!(!reads_as_trigger(text), "{text}");
        }
    }
}
