//! Headings, and the lists under them.

use std::ops::Range;

use super::blocks;
use crate::base::text::{Line, lines};

/// A heading and its content, up to the next heading of the same or a higher level.
pub(crate) struct Section<'a> {
    pub heading: Range<usize>,
    pub title: &'a str,
    pub content: &'a str,
}

/// The lines from `from` on that are not in a code block.
pub(crate) fn prose_lines(text: &str, from: usize) -> Box<dyn Iterator<Item = Line<'_>> + '_> {
    let prose = blocks(text, from).filter(|block| block.language.is_none());
    Box::new(prose.flat_map(move |block| {
        let base = block.span.start;
        lines(&text[block.span]).map(move |line| Line {
            start: base + line.start,
            next: base + line.next,
            ..line
        })
    }))
}

/// The first section with a title that starts with one of `names`, which are in lower case. In a
/// short title, a name may start any word. The document's own title does not count.
pub(crate) fn section<'a>(text: &'a str, from: usize, names: &[&str]) -> Option<Section<'a>> {
    let mut headings = prose_lines(text, from).filter_map(|line| Some((line, heading(line.text)?)));
    let mut is_first = true;
    let (line, (level, title)) = headings.find(|(_, (level, title))| {
        let is_own_title = std::mem::take(&mut is_first) && *level == 1;
        let title = title.trim_start_matches(|c: char| !c.is_alphabetic()).to_ascii_lowercase();
        let is_short = title.split(' ').count() <= 3 && !title.contains(':');
        let is_named = |name: &&str| {
            title.starts_with(name) || (is_short && title.contains(&[" ", name].concat()))
        };
        if is_own_title { names.contains(&title.as_str()) } else { names.iter().any(is_named) }
    })?;
    let next = headings.find(|(_, (other, _))| *other <= level);
    let content = &text[line.next..next.map_or(text.len(), |(line, _)| line.start)];
    Some(Section { heading: line.span(), title, content })
}

/// Counts the entries in `text`: its top-level headings, or else its list items, or else its table
/// rows.
pub(crate) fn count_items(text: &str) -> usize {
    let (mut headings, mut items, mut rows) = ([0; 7], 0, 0_usize);
    for Line { text: line, .. } in prose_lines(text, 0) {
        match heading(line) {
            Some((level, _)) => headings[level] += 1,
            None if line.starts_with('|') => rows += 1,
            None => items += usize::from(is_item(line)),
        }
    }
    // The only heading of its level is a title, not an entry. A table's first two rows are its
    // header.
    let listed = headings.into_iter().find(|count| *count > 1);
    listed.unwrap_or(if items > 0 { items } else { rows.saturating_sub(2) })
}

/// Whether a line starts as `1.`, `2)` or `Step 3` does, also as a heading or in bold.
pub(crate) fn is_numbered(line: &str) -> bool {
    let line = line.trim_start_matches(['#', '*', ' ']);
    let step = line.get(..5).filter(|word| word.eq_ignore_ascii_case("step "));
    let line = &line[step.map_or(0, str::len)..];
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len() && (step.is_some() || rest.starts_with(['.', ')']))
}

fn is_item(line: &str) -> bool {
    matches!(line.get(..2), Some("- " | "* " | "+ "))
        || (!line.starts_with(' ') && is_numbered(line))
}

/// The level and title of a heading line.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    ((1..=6).contains(&level) && title.starts_with(' ')).then(|| (level, title.trim_ascii()))
}
