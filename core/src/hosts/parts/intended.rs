//! The description as its author intended it, to compare with what each host reads.

use crate::base::text::lines;
use crate::document::yaml::{Deviation, Style};
use crate::document::{Document, intended_text};

/// The acceptable readings of the description. A bracketed list or map counts as its source text,
/// and a comment after an unquoted value counts as part of the value. Invalid YAML counts both with
/// and without its outer quotes.
pub(super) fn written_descriptions(document: &Document<'_>) -> Vec<String> {
    let Some(field) = document.field("description") else { return Vec::new() };
    let text = document.text();
    let typed = &text[field.span.clone()];
    let mut readings = match &field.value {
        Ok(node) if node.style == Style::Flow => vec![typed.to_owned()],
        Ok(node) if node.scalar().is_none() => Vec::new(),
        Ok(_) => {
            let comment = document.comment_after(field).map_or("", |comment| &text[comment]);
            vec![[field.text().unwrap_or_default(), comment].concat()]
        }
        Err(_) => Vec::new(),
    };
    let is_invalid = |deviation: &Deviation| {
        deviation.kind.is_invalid()
            && (field.span.start..=field.span.end).contains(&deviation.span.start)
    };
    if field.value.is_err() || document.frontmatter.deviations.iter().any(is_invalid) {
        let typed = typed.split("\n#").next().unwrap_or_default();
        readings.push(intended_text(typed));
        readings.extend(typed.starts_with(['"', '\'']).then(|| typed.to_owned()));
    }
    if text[field.span.end..].starts_with('#') {
        readings = lines(&text[field.span.end..])
            .take(1)
            .map(|comment| [typed, comment.text].concat())
            .collect();
    }
    if document.not_utf8_at.is_some() {
        readings.retain(|reading| !reading.contains(char::REPLACEMENT_CHARACTER));
    }
    readings
}
