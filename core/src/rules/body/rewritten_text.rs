use std::collections::BTreeSet;

use crate::document::Document;
use crate::hosts::claude_body::{Placeholder, placeholders};
use crate::rules::{Check, Findings, Subject};
use crate::{HostId, Severity};

rule! {
    /// Claude Code replaces text such as `$1` with a word of the skill's arguments.
    ///
    /// A person or the model may pass arguments to any skill. Claude Code then replaces `$0` with
    /// the first word, `$1` with the second and so on, in code blocks too. A price or a shell
    /// function's parameter reaches the model as some other word. It leaves `$1.50`, `$1,000`,
    /// `US$1` and `awk '{print $1}'` alone, and turns `\$1` into `$1`. Other hosts change nothing,
    /// so they show that backslash.
    ///
    /// The first number below 5 is a warning. A higher one needs that many words of arguments, so
    /// it is a note, as the others are. If the skill has
    /// `argument-hint` or `arguments`, only what looks like a price is reported.
    ///
    /// ```markdown bad
    /// The small plan is $1 each.
    /// ```
    ///
    /// ```markdown good
    /// The small plan is $1.00 each.
    /// ```
    "rewritten-text", Warning, Check::Skill(check)
}

/// What follows a price.
const UNITS: [&str; 9] =
    [" each", " per ", " a month", " a year", "/mo", "/y", " million", " billion", " USD"];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if !subject.is_for(HostId::ClaudeCode) {
        return;
    }
    let document = subject.document;
    let text = document.text();
    let (mut reported, mut line_end, mut has_warned) = (BTreeSet::new(), 0, false);
    for (span, placeholder) in placeholders(text, &|_| false) {
        let Placeholder::Position(index @ ..100) = placeholder else { continue };
        let is_price = UNITS.iter().any(|unit| text[span.end..].starts_with(unit));
        if (takes_arguments(document) && !is_price && index < 10) || !reported.insert(index) {
            continue;
        }
        // Whoever corrects a line sees the others in it.
        if span.start < line_end {
            continue;
        }
        line_end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
        findings.add_as(
            if index < 5 && !std::mem::replace(&mut has_warned, true) {
                Severity::Warning
            } else {
                Severity::Note
            },
            document.at(span),
            format!(
                "Claude Code replaces each `${index}` with word {} of the arguments",
                index + 1
            ),
            format!(
                "write `${index}.00` for a price and `${{{index}}}` in a shell script, or move SQL \
                 or awk to another file; if an argument is meant, add `argument-hint`"
            ),
        );
    }
}

pub fn takes_arguments(document: &Document<'_>) -> bool {
    document.field("argument-hint").or(document.field("arguments")).is_some()
}
