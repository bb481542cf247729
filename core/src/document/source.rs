//! A text file, and conversion of byte offsets to lines and columns.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use crate::base::text::BOM;
use crate::{PackedFile, SourceLocation, text_of};

pub(crate) struct Source<'a> {
    pub path: &'a str,
    /// Invalid UTF-8 is replaced by U+FFFD.
    pub text: Cow<'a, str>,
    /// The last offset looked up, and the number of lines before it. Lookups mostly come in order,
    /// so counting on from here takes linear time without a line index, which could be larger than
    /// the file.
    counted: Cell<(usize, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, text: impl Into<Cow<'a, str>>) -> Self {
        Self { path, text: text.into(), counted: Cell::default() }
    }

    /// Decodes a file, or returns `None` if it is not text.
    pub fn of_file(file: PackedFile<'a>) -> Option<Self> {
        Some(Self::new(file.path, text_of(file.path, file.bytes).ok()?))
    }

    /// The line and columns of a byte range, cut off at the end of its first line.
    pub fn place(&self, span: Range<usize>) -> SourceLocation {
        let text = &*self.text;
        let start = text.floor_char_boundary(span.start);
        let ends_in = |range: Range<usize>| memchr::memchr_iter(b'\n', &text.as_bytes()[range]);
        let lines_before = match self.counted.get() {
            (at, lines) if at <= start => lines + ends_in(at..start).count(),
            (at, lines) => lines - ends_in(start..at).count(),
        };
        self.counted.set((start, lines_before));
        let before = match ends_in(0..start).next_back() {
            Some(end) => &text[end + 1..start],
            // Editors do not count a BOM as a column.
            None => text[..start].strip_prefix(BOM).unwrap_or(&text[..start]),
        };
        let column = before.chars().count() as u32 + 1;
        let marked = &text[start..text.floor_char_boundary(span.end).max(start)];
        let width = marked.chars().take_while(|c| !matches!(c, '\r' | '\n')).count() as u32;
        SourceLocation {
            file: Some(self.path.into()),
            line: Some(lines_before as u32 + 1),
            column: Some(column),
            end_column: Some(column + width.max(1)),
        }
    }
}
