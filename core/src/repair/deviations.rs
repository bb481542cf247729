//! Rewrites YAML that only some parsers accept.

use super::Repair;
use super::invalid_field::indented_past;
use crate::base::text::BLANK;
use crate::document::Document;
use crate::document::markdown::line_around;
use crate::document::yaml::{Deviation, DeviationKind, Style, surrogate_pairs};

impl Repair {
    pub fn deviation(document: &Document<'_>, deviation: &Deviation) -> Option<Self> {
        if deviation.kind == DeviationKind::CloseComment {
            return Some(Self::replace(deviation.span.clone(), " "));
        }
        let (text, at) = (document.text(), deviation.span.start);
        let field = document.frontmatter.fields.iter().find(|field| field.span.contains(&at))?;
        let mut nodes = field.node()?.descendants().filter(|node| node.span.contains(&at));
        if deviation.kind == DeviationKind::SurrogatePair {
            let span = nodes.find(|node| node.style == Style::DoubleQuoted)?.span.clone();
            let (mut joined, mut copied) = (String::new(), at);
            for pair in surrogate_pairs(text, at..span.end) {
                joined.extend([&text[copied..pair.span.start], &pair.with]);
                copied = pair.span.end;
            }
            // A lone surrogate cannot be converted to a character.
            let is_whole = !joined.contains(char::REPLACEMENT_CHARACTER);
            return is_whole.then(|| Self::replace(at..copied, joined));
        }
        let span = nodes.find(|node| node.style != Style::Plain)?.span.clone();
        // The value may start on the line after its key.
        let before = text[..span.start].trim_ascii_end();
        let lead = &before[line_around(text, before.len().checked_sub(1)?).start..];
        // In a list, the value belongs to the key after the dashes, or else to the last dash.
        let mut owner = lead.trim_start_matches(BLANK);
        while let Some(item) = owner.strip_prefix("- ") {
            owner = item.trim_start_matches(BLANK);
        }
        let column = lead.len() - owner.len();
        Some(Self::replace(span.clone(), indented_past(&text[span], column)))
    }
}
