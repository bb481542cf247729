//! Tabs that YAML 1.2 allows and older parsers do not.

use std::ops::Range;

use crate::base::text::{BLANK, lines};
use crate::document::yaml::{Node, Style};

/// Where a parser allows a tab.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tabs {
    /// Wherever YAML 1.2 does.
    Standard,
    /// Not at the start of a line or after a list's `-`, unless that is inside a value.
    NotBeforeTokens,
    /// Only in quotes, in a block scalar and in a comment.
    OnlyInText,
}

impl Tabs {
    /// The first tab in a range of `source` that is not allowed. `root` is what the range parses to.
    pub(super) fn first_refused(
        self,
        source: &str,
        range: Range<usize>,
        root: &Node,
    ) -> Option<usize> {
        if self == Self::Standard || !source[range.clone()].contains('\t') {
            return None;
        }
        let allows_tabs = |node: &&Node| match node.style {
            Style::Plain => self == Self::NotBeforeTokens && node.scalar().is_some(),
            Style::Flow => self == Self::NotBeforeTokens,
            _ => true,
        };
        let mut values = root.descendants().filter(allows_tabs).peekable();
        let mut block_start = None;
        lines(&source[range.clone()]).find_map(|line| {
            let start = range.start + line.start;
            let lead = line.text.len() - line.text.trim_start_matches(['-', ' ', '\t']).len();
            let mut marks =
                line.text.match_indices(['\t', '#']).map(|(at, mark)| (at, start + at, mark));
            marks.find_map(|(column, at, mark)| {
                while values
                    .next_if(|node| node.span.end <= at && !ends_on_line(node, start))
                    .is_some()
                {}
                let value = values.peek().filter(|node| node.span.start <= at);
                let refused = match value {
                    // libyaml takes a tab at the start of a block's first line for more indentation.
                    Some(node)
                        if node.style == Style::Block
                            && block_start.replace(node.span.start) != Some(node.span.start) =>
                    {
                        let is_first = lines(&source[node.span.start..at])
                            .skip(1)
                            .all(|line| line.text.trim_matches(BLANK).is_empty());
                        self == Self::NotBeforeTokens && mark == "\t" && column < lead && is_first
                    }
                    Some(_) => false,
                    None if mark == "#"
                        && (column == 0 || line.text[..column].ends_with(BLANK)) =>
                    {
                        return Some(None);
                    }
                    None => mark == "\t" && (self == Self::OnlyInText || column < lead),
                };
                refused.then_some(Some(at))
            })?
        })
    }
}

/// A block scalar extends to the end of its last line, although its span stops at the last word.
fn ends_on_line(node: &Node, line_start: usize) -> bool {
    node.style == Style::Block && node.span.end > line_start
}
