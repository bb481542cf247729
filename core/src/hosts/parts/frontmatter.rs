//! The loader's steps that find the fences and parse the YAML between them.

use std::ops::Range;

use super::dialect::{Dialect, Fault};
use super::fences::{Split, Syntax};
use super::{At, Loader};
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::text::BOM;
use crate::document::yaml::{self, Node, Style};

impl Loader<'_> {
    /// Finds the fences, or rejects the skill.
    pub fn split(&mut self, syntax: Syntax) -> Option<Split> {
        let split = self.common_split.clone().or_else(|| syntax.split(self.text()));
        split.or_else(|| self.misses_fences(syntax))
    }

    pub fn misses_fences<T>(&mut self, syntax: Syntax) -> Option<T> {
        let (span, cause) = self.fence_fault(syntax);
        self.give_up(At::Span(span), format!("finds no frontmatter: {cause}"))
    }

    /// The error to report if a host ends the frontmatter at `end`, before its real closing fence.
    pub fn cut_short(&self, end: usize) -> Option<Fault> {
        let inside = &self.document.fences.as_ref()?.inside;
        let cause = "it ends the frontmatter at the next `---`, even inside a value".into();
        inside.contains(&end).then_some(Fault { at: end, cause })
    }

    /// The likeliest reason why `syntax` finds no fences.
    pub fn fence_fault(&self, syntax: Syntax) -> (Range<usize>, &'static str) {
        let text = self.text();
        let Some(fences) = &self.document.fences else {
            let garbled = self.document.is_garbled();
            return (
                0..0,
                if garbled { "the file is not UTF-8" } else { "the first line is not `---`" },
            );
        };
        let open = fences.open.clone();
        match &fences.close {
            _ if text[syntax.start(text)..].starts_with(BOM) => {
                (0..0, "a byte order mark (BOM) stands before `---`")
            }
            _ if syntax.start(text) < open.start => (open, "white space stands before `---`"),
            _ if !syntax.open.matches(&text[open.clone()]) => {
                (open, "white space follows the opening `---`")
            }
            _ if &text[open.end..fences.inside.start] == "\r" => (open, "lines end in CR alone"),
            None => (open, "there is no closing `---`"),
            Some(close) if fences.inside.is_empty() => {
                (close.clone(), "nothing stands between the fences")
            }
            Some(close) => (close.clone(), "the closing `---` has more on its line"),
        }
    }

    /// Parses a range of the file. If the range is the document's own frontmatter, the existing
    /// parse is reused.
    pub fn parse(&self, dialect: Dialect, range: Range<usize>) -> Result<Node, Fault> {
        let text = self.text();
        let trimmed = |range: &Range<usize>| {
            let end = range.start + text[range.clone()].trim_end_matches(['\r', '\n']).len();
            end - text[range.start..end].trim_start_matches(['\r', '\n']).len()..end
        };
        match &self.document.fences {
            Some(fences) if trimmed(&fences.inside) == trimmed(&range) => {
                match &self.common_fields {
                    Some(fields) if dialect.flow_and_properties || is_bare(fields) => {
                        Ok(fields.clone())
                    }
                    _ => dialect.judge(text, range, &self.document.frontmatter.yaml),
                }
            }
            _ => dialect.judge(text, range.clone(), &yaml::parse(text, range)),
        }
    }

    /// The text that a host would try to repair, or `None` if it is too large to parse again.
    pub fn text_to_repair(&self, range: Range<usize>) -> Option<&str> {
        Some(&self.text()[range]).filter(|text| text.len() <= FRONTMATTER_BYTES)
    }

    /// Parses the frontmatter, or rejects the skill.
    pub fn fields(&mut self, dialect: Dialect, range: Range<usize>) -> Option<Node> {
        self.parse(dialect, range).map_or_else(|fault| self.cannot_parse(&fault), Some)
    }

    pub fn cannot_parse<T>(&mut self, fault: &Fault) -> Option<T> {
        self.give_up(
            At::Span(fault.at..fault.at),
            format!("cannot parse the frontmatter: {}", fault.cause),
        )
    }
}

/// Whether there are no brackets, tags, anchors or aliases in `root`.
fn is_bare(root: &Node) -> bool {
    root.descendants().all(|node| node.style != Style::Flow && node.has_no_properties())
}
