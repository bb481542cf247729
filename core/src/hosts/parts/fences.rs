//! Where a host takes the frontmatter to be.

use std::ops::Range;

use super::{At, Fault, Trial};
use crate::source::BOM;

/// A way of finding the two fences.
#[derive(Clone, Copy)]
pub(crate) struct Syntax {
    pub skips_bom: bool,
    pub skips_leading_space: bool,
    pub open: Fence,
    pub close: Fence,
    /// Whether the second line can be the closing fence.
    pub may_be_empty: bool,
}

/// The lines that count as a fence. A line ends in LF or CRLF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fence {
    /// `---` and nothing else.
    Exact,
    /// `---` and then only white space.
    Padded,
    /// `---` with only white space on either side.
    Trimmed,
    /// Anything that starts with `---`.
    Prefix,
}

#[derive(Clone)]
pub(crate) struct Split {
    pub front: Range<usize>,
    /// From the end of the closing fence's three hyphens.
    pub rest: Range<usize>,
}

impl Fence {
    fn matches(self, line: &str) -> bool {
        match self {
            Self::Exact => line == "---",
            Self::Padded => line.trim_end() == "---",
            Self::Trimmed => line.trim() == "---",
            Self::Prefix => line.starts_with("---"),
        }
    }
}

impl Syntax {
    /// Fences as the specification shows them, and no leniency.
    pub const STRICT: Self = Self {
        skips_bom: false,
        skips_leading_space: false,
        open: Fence::Exact,
        close: Fence::Exact,
        may_be_empty: true,
    };

    /// Where the opening fence has to be.
    pub fn start(self, text: &str) -> usize {
        let rest = text.strip_prefix(BOM).filter(|_| self.skips_bom).unwrap_or(text);
        text.len() - if self.skips_leading_space { rest.trim_start() } else { rest }.len()
    }

    pub fn split(self, text: &str) -> Option<Split> {
        let start = self.start(text);
        let mut end = start;
        let mut lines = text[start..].split_inclusive('\n').map(|line| {
            let at = end;
            end += line.len();
            (
                at,
                line.strip_suffix('\n')
                    .map_or(line, |line| line.strip_suffix('\r').unwrap_or(line)),
            )
        });
        lines.next().filter(|(_, line)| self.open.matches(line))?;
        let mut lines = lines.peekable();
        let &(from, _) = lines.peek()?;
        let (at, line) = lines
            .skip(usize::from(!self.may_be_empty))
            .find(|(_, line)| self.close.matches(line))?;
        Some(Split { front: from..at, rest: at + line.find("---")? + 3..text.len() })
    }
}

/// What every [`Syntax`] gives for `text`, if its fences are exact and nothing between looks like one.
pub(super) fn undisputed(text: &str) -> Option<Split> {
    let split = Syntax::STRICT.split(text)?;
    (!split.front.is_empty() && !text[split.front.clone()].contains("---")).then_some(split)
}

impl Trial<'_> {
    /// Finds the fences, or gives up.
    pub fn split(&mut self, syntax: Syntax) -> Option<Split> {
        let split = self.undisputed_split.clone().or_else(|| syntax.split(self.text()));
        split.or_else(|| self.misses_fences(syntax))
    }

    pub fn misses_fences<T>(&mut self, syntax: Syntax) -> Option<T> {
        let (span, cause) = self.fence_fault(syntax);
        self.give_up(At::Span(span), format!("finds no frontmatter: {cause}"))
    }

    /// Why a frontmatter that a host ends at `end` is not the one that the author meant, if it is not.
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
}
