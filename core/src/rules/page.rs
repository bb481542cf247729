//! Renders a rule's doc comment as its page in the manual.
//!
//! A comment is one sentence that says what is found, paragraphs that say why it matters, and code
//! blocks marked `bad` and then `good`. The tests run each example as its page shows it:
//! `docs/checking.md` has the notation.

use super::Rule;

fn lines(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
}

pub(super) fn summary(comment: &str) -> String {
    lines(comment).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn render(rule: &Rule, comment: &str) -> String {
    let mut page = format!("# {}\n\n{}\n\n", rule.id(), facts(rule));
    let mut last_label = "";
    for mut line in lines(comment) {
        if let Some((fence, label)) = line.split_once(' ').filter(|_| line.starts_with("```")) {
            if std::mem::replace(&mut last_label, label) != label {
                page += if label == "bad" { "## Reported\n\n" } else { "## Instead\n\n" };
            }
            line = fence;
        }
        page.extend([line, "\n"]);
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
