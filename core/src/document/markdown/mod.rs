//! Scans Markdown for what the rules need: fenced code, links, headings and list items.
//!
//! This is not a full parser. `pulldown-cmark` would add about 60 KB (brotli) to the browser's
//! wasm, and builds a tree many times the size of its input. These scans take linear time and build
//! no tree.

mod links;
mod outline;

use std::ops::Range;
use std::sync::LazyLock;

pub(crate) use links::links;
use memchr::memmem::Finder;
pub(crate) use outline::{Section, count_items, is_numbered, prose_lines, section};

/// A run of whole lines that is either all prose or all inside one fenced code block.
pub(crate) struct Block<'a> {
    pub span: Range<usize>,
    /// A code block's language, which may be empty. `None` for prose.
    pub language: Option<&'a str>,
}

struct Fence<'a> {
    /// The fence's line, including its line ending.
    line: Range<usize>,
    mark: &'a str,
    info: &'a str,
}

/// Splits `text` into alternating prose and code blocks, starting at the line at `from`.
pub(crate) fn blocks(text: &str, mut from: usize) -> impl Iterator<Item = Block<'_>> {
    let (mut fences, mut open) = (fences(text, from), None::<Fence<'_>>);
    std::iter::from_fn(move || {
        let start = Some(from).filter(|start| *start < text.len())?;
        let inside = open.take();
        let fence = fences.find(|fence| match &inside {
            Some(open) => fence.info.is_empty() && fence.mark.starts_with(open.mark),
            None => true,
        });
        let line = fence.as_ref().map_or(text.len()..text.len(), |fence| fence.line.clone());
        from = line.end;
        open = fence.filter(|_| inside.is_none());
        let language = inside.map(|open| open.info.split(' ').next().unwrap_or_default());
        Some(Block { span: start..line.start, language })
    })
}

/// Each line that could open or close a code block, also inside a list or a quotation.
fn fences(text: &str, mut from: usize) -> impl Iterator<Item = Fence<'_>> {
    static MARKS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| ["```", "~~~"].map(Finder::new));
    // Where each mark is next, so that a text without one of them is searched for it only once.
    let mut next = [None; 2];
    std::iter::from_fn(move || {
        loop {
            let mut at = text.len();
            for (mark, next) in MARKS.iter().zip(&mut next) {
                let find =
                    || mark.find(&text.as_bytes()[from..]).map_or(text.len(), |at| from + at);
                at = at.min(*next.insert(next.filter(|at| *at >= from).unwrap_or_else(find)));
            }
            if at == text.len() {
                return None;
            }
            let line = line_around(text, at);
            from = line.end;
            let typed = &text[at..line.end];
            let info = typed.trim_start_matches(char::from(typed.as_bytes()[0]));
            let is_margin = |byte: u8| byte.is_ascii_digit() || b" \t>-*+.)".contains(&byte);
            if text[line.start..at].bytes().all(is_margin) && !info.contains('`') {
                let mark = &typed[..typed.len() - info.len()];
                return Some(Fence { line, mark, info: info.trim_ascii() });
            }
        }
    })
}

/// The line that contains the byte at `at`, including its line ending.
pub(crate) fn line_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    start..memchr::memchr(b'\n', after).map_or(text.len(), |end| at + end + 1)
}
