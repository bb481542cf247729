//! The ways in which hosts find the `---` fences.

use std::ops::Range;

use crate::base::text::{BOM, find_dashes};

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
    /// Everything after the closing fence's three hyphens.
    pub rest: Range<usize>,
}

impl Fence {
    pub(super) fn matches(self, line: &str) -> bool {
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
        Some(Split {
            front: from..at,
            rest: at + line.len() - line.trim_start().len() + 3..text.len(),
        })
    }
}

/// The split that every [`Syntax`] agrees on, if the fences are exact and there is no `---` between
/// them.
pub(super) fn common_to_all(text: &str) -> Option<Split> {
    let split = Syntax::STRICT.split(text)?;
    (!split.front.is_empty() && find_dashes(&text[split.front.clone()]).is_none()).then_some(split)
}
