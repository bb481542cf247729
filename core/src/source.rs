//! A text file, and places in it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use crate::Place;

pub(crate) const BOM: &str = "\u{feff}";

pub(crate) struct Source<'a> {
    pub path: &'a str,
    /// Bytes that are not UTF-8 stand as U+FFFD.
    pub text: Cow<'a, str>,
    line_starts: OnceCell<Vec<u32>>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, text: impl Into<Cow<'a, str>>) -> Self {
        Self { path, text: text.into(), line_starts: OnceCell::new() }
    }

    /// The place of a range of bytes, as far as the end of its first line.
    pub fn place(&self, span: Range<usize>) -> Place {
        let text = &*self.text;
        let start = text.floor_char_boundary(span.start);
        let starts = self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', text.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&line_start| line_start as usize <= start);
        let before = &text[starts[line - 1] as usize..start];
        // Editors give a BOM no column.
        let before = before.strip_prefix(BOM).filter(|_| line == 1).unwrap_or(before);
        let column = before.chars().count() as u32 + 1;
        let marked = &text[start..text.floor_char_boundary(span.end).max(start)];
        let width = marked.chars().take_while(|c| !matches!(c, '\r' | '\n')).count() as u32;
        Place {
            file: Some(self.path.into()),
            line: Some(line as u32),
            column: Some(column),
            end_column: Some(column + width.max(1)),
        }
    }
}

impl Place {
    /// A whole file, or the whole input.
    pub(crate) fn of_file<'a>(path: impl Into<Option<&'a str>>) -> Self {
        Self { file: path.into().map(str::to_owned), ..Self::default() }
    }
}
