//! Finds the fences: the two `---` lines around the frontmatter.

use std::ops::Range;

use crate::base::text::{BLANK, BOM, lines};

pub(crate) struct Fences {
    /// The opening line, without its line ending. A BOM and white space may precede it.
    pub open: Range<usize>,
    /// The next line that starts with `---`, without its line ending.
    pub close: Option<Range<usize>>,
    /// The lines between the fences. Without a closing fence, they end at the first blank line.
    pub inside: Range<usize>,
    pub body_start: usize,
}

impl Fences {
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches(BOM).trim_start().len();
        let mut lines = lines(&text[start..]);
        let first = lines.next().filter(|line| line.text.trim_end_matches(BLANK) == "---")?;
        let (open, from) = (start..start + first.text.len(), start + first.next);
        let mut blank = None;
        for line in lines {
            let at = start + line.start;
            if line.text.starts_with("---") {
                let close = Some(at..at + line.text.len());
                return Some(Self { open, close, inside: from..at, body_start: start + line.next });
            } else if line.text.trim_matches(BLANK).is_empty() {
                blank.get_or_insert(at);
            }
        }
        let end = blank.unwrap_or(text.len());
        Some(Self { open, close: None, inside: from..end, body_start: end })
    }
}
