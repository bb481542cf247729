//! From a rule's doc comment to its page in the manual.
//!
//! A comment is one sentence that says what is found, paragraphs that say why it matters, and
//! code blocks marked `bad` or `good`. A block's first word says what it holds:
//!
//! | Word | Holds |
//! |---|---|
//! | `yaml` | fields, which replace or join those of a faultless skill |
//! | `markdown` | the body |
//! | `text` | all of `SKILL.md` |
//! | `files` | the other files, one a line |
//!
//! The tests run every example; see `tests/example.rs` for the notation of odd bytes and files.

use super::Rule;

/// A paragraph or a code block of a doc comment.
pub(super) enum Part {
    Prose(String),
    Example { holds: &'static str, is_bad: bool, text: String },
}

pub(super) fn parts(comment: &'static str) -> Vec<Part> {
    let mut lines = comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
    let mut parts = Vec::new();
    while let Some(line) = lines.find(|line| !line.is_empty()) {
        let rest = lines.by_ref();
        parts.push(match line.strip_prefix("```").and_then(|info| info.split_once(' ')) {
            Some((holds, label)) => {
                let code = rest.take_while(|line| *line != "```");
                let text = code.flat_map(|line| [line, "\n"]).collect();
                Part::Example { holds, is_bad: label == "bad", text }
            }
            None => {
                let more = rest.take_while(|line| !line.is_empty());
                Part::Prose([line].into_iter().chain(more).collect::<Vec<_>>().join("\n"))
            }
        });
    }
    parts
}

pub(super) fn summary(comment: &'static str) -> String {
    match parts(comment).first() {
        Some(Part::Prose(text)) => text.replace('\n', " "),
        _ => String::new(),
    }
}

pub(super) fn render(rule: &Rule) -> String {
    let mut blocks = vec![format!("# {}", rule.id()), facts(rule)];
    let mut was_bad = None;
    for part in parts(rule.doc_comment()) {
        match part {
            Part::Prose(text) => blocks.push(text),
            Part::Example { holds, is_bad, text } => {
                if was_bad.replace(is_bad) != Some(is_bad) {
                    blocks.push(if is_bad { "## Reported" } else { "## Instead" }.into());
                }
                let language = if holds == "files" { "text" } else { holds };
                blocks.push(format!("```{language}\n{text}```"));
            }
        }
    }
    blocks.join("\n\n") + "\n"
}

fn facts(rule: &Rule) -> String {
    let mut facts = format!("Severity: {}. Set: `{}`.", rule.severity().id(), rule.set().id());
    for (holds, fact) in [
        (rule.has_fix(), " Has a fix."),
        (rule.is_required(), " Cannot be turned off."),
        (!rule.is_on_by_default(), " Off by default."),
    ] {
        if holds {
            facts += fact;
        }
    }
    facts
}
