//! Renders a rule's doc comment as its page in the manual.
//!
//! A comment is one sentence that says what is found, paragraphs that say why it matters, and code
//! blocks marked `bad` and then `good`. The tests run those examples, and [`example`] words them
//! for the page.

use super::{Rule, example};

pub(super) fn lines(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
}

pub(super) fn summary(comment: &str) -> String {
    lines(comment).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn render(rule: &Rule, comment: &str) -> String {
    let mut page = format!("# {}\n\n{}\n\n", rule.id(), facts(rule));
    let mut last_label = "";
    let mut lines = lines(comment);
    while let Some(line) = lines.next() {
        let Some((language, label)) = line.strip_prefix("```").and_then(|it| it.split_once(' '))
        else {
            page.extend([line, "\n"]);
            continue;
        };
        if std::mem::replace(&mut last_label, label) != label {
            page += if label == "bad" { "## Reported\n\n" } else { "## Instead\n\n" };
        }
        let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
        page += &example::render(language, &block.join("\n"));
    }
    page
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
