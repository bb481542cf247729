use std::ops::Range;

use crate::base::message::quoted;
use crate::document::markdown::line_around;
use crate::document::yaml::Node;
use crate::document::{Document, Field};
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// A key is given twice in the same map.
    ///
    /// YAML forbids that. Most agents skip the skill, and the others use the last value. The fix
    /// removes a field that repeats an earlier one exactly. If the values differ, you must choose
    /// one.
    ///
    /// ```yaml bad
    /// license: MIT
    /// license: MIT
    /// ```
    ///
    /// ```yaml good
    /// license: MIT
    /// ```
    "duplicate-key", Error, Check::Document(check), fixes
}

/// A key, its span, and the end offset of its value.
type Entry<'a> = (&'a str, Range<usize>, usize);

fn check(document: &Document<'_>, findings: &mut Findings) {
    let fields = &document.frontmatter.fields;
    let top = fields.iter().map(|field| (&*field.key, field.key_span.clone(), field.span.end));
    check_map(document, &top.collect::<Vec<_>>(), findings);
    let nodes = fields.iter().filter_map(Field::node).flat_map(Node::descendants);
    for pairs in nodes.filter(|node| !node.is_alias).filter_map(Node::map) {
        let entries = pairs
            .iter()
            .filter_map(|(key, value)| Some((key.scalar()?, key.span.clone(), value.span.end)));
        check_map(document, &entries.collect::<Vec<_>>(), findings);
    }
}

fn check_map(document: &Document<'_>, entries: &[Entry<'_>], findings: &mut Findings) {
    let text = document.text();
    let mut seen = std::collections::BTreeSet::new();
    for (key, span, end) in entries.iter().filter(|(key, ..)| !seen.insert(*key)) {
        if findings.is_full() {
            return;
        }
        let typed = &text[span.start..span.end.max(*end)];
        let whole =
            line_around(text, span.start).start..line_around(text, span.start + typed.len()).end;
        let first = entries.iter().find(|(other, ..)| other == key);
        let is_same =
            first.is_some_and(|(_, span, end)| &text[span.start..span.end.max(*end)] == typed);
        let is_alone = text[whole.clone()].trim().trim_end_matches(':') == typed;
        let message = format!("the key {} is given twice", quoted(key));
        findings
            .add(document.at(span.clone()), message, "keep one of them")
            .fix((is_same && is_alone).then(|| Repair::replace(whole, "")));
    }
}
