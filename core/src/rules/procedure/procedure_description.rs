use crate::base::message::quoted;
use crate::document::Document;
use crate::rules::verbs::is_verb;
use crate::rules::{Check, Findings};

rule! {
    /// The description does not say, in the third person, what the skill does and when to use it.
    ///
    /// The description goes into the agent's own prompt, where "I" and "you" mean someone else. It
    /// is also all that the agent sees when it chooses a skill. The rule understands only English.
    /// It skips quoted text, and descriptions in a non-Latin script.
    ///
    /// ```yaml bad
    /// description: I can help you with release notes.
    /// ```
    ///
    /// ```yaml good
    /// description: Drafts release notes from merged changes. Use when a release is near.
    /// ```
    "procedure-description", Warning, Check::Document(check)
}

const LAST_LATIN: char = '\u{24f}';
const PERSONS: [&str; 8] = ["i", "me", "my", "we", "our", "you", "your", "yours"];
const TRIGGER_WORDS: [&str; 2] = ["when", "whenever"];
/// After "use", these words say when to use the skill, as in "use it before a release".
const AFTER_USE: [&str; 7] = ["for", "if", "before", "after", "during", "on", "to"];

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some((field, text)) = document.field("description").zip(document.field_text("description"))
    else {
        return;
    };
    let letters = text.chars().filter(|c| c.is_alphabetic());
    if letters.clone().filter(|c| *c > LAST_LATIN).count() * 4 > letters.count() {
        return;
    }
    let text = text.to_ascii_lowercase();
    let words = own_words(&text);
    let mut add = |message: String, help: &str| {
        findings.add(document.at(field.mark()), message, help);
    };
    let first = words.first().copied().unwrap_or_default();
    let starts_with_trigger = first == "use" || TRIGGER_WORDS.contains(&first);
    let is_command = !starts_with_trigger && is_verb(first);
    let person = words.iter().copied().find(|word| PERSONS.contains(word));
    if let Some(word) = person.or(is_command.then_some(first)) {
        let message =
            format!("the description is not in the third person: it says {}", quoted(word));
        add(message, "write what the skill does, as in \"Drafts release notes\"");
    }
    let is_one_sentence = !text.contains(". ") && !text.contains(".\n");
    if words.len() < 3 || (starts_with_trigger && is_one_sentence) {
        let message = "the description does not say what the skill does";
        add(message.into(), "start with that, as in \"Drafts release notes\"");
    }
    let follows_use = |at: usize| {
        words[at.saturating_sub(3)..at].iter().any(|word| matches!(*word, "use" | "used"))
    };
    let names_trigger =
        |(at, word)| TRIGGER_WORDS.contains(word) || (AFTER_USE.contains(word) && follows_use(at));
    if !words.iter().enumerate().any(names_trigger) {
        let message = "the description does not say when to use the skill";
        add(message.into(), "add a sentence that starts with \"Use when\"");
    }
}

/// The words that are not in quotes, without their punctuation and endings such as `'ll`.
fn own_words(text: &str) -> Vec<&str> {
    const QUOTES: [char; 7] = ['"', '“', '”', '`', '\'', '‘', '’'];
    let (mut words, mut is_quoted) = (Vec::new(), false);
    for typed in text.split([' ', '\n']) {
        let word = typed.trim_start_matches(|c: char| !c.is_alphanumeric());
        is_quoted |= typed[..typed.len() - word.len()].contains(QUOTES);
        let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        words.extend(bare.split(QUOTES).next().filter(|word| !is_quoted && !word.is_empty()));
        is_quoted &= !word[bare.len()..].contains(QUOTES);
    }
    words
}
