//! A line together with those that continue it, as a shell reads a command.

/// The first line of `text`, with those that a `\` or a `|` joins to it.
pub(crate) fn first_command(text: &str) -> &str {
    let (mut start, mut goes_on) = (0, false);
    let is_last = |&end: &usize| {
        let line = text[std::mem::replace(&mut start, end)..end].trim_end();
        goes_on = line.ends_with(['\\', '|']) || (goes_on && line.is_empty());
        !goes_on
    };
    &text[..memchr::memchr_iter(b'\n', text.as_bytes()).find(is_last).unwrap_or(text.len())]
}

/// Finds the lines of one text by their numbers. Rising numbers take one pass over it.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineCursor {
    lines_before: u32,
    start: usize,
}

impl LineCursor {
    /// The line of this number, which starts at 1, with those that a `\` or a `|` joins to it, and
    /// without the white space around them. A line past the end is empty.
    pub fn continued_line<'t>(&mut self, text: &'t str, number: u32) -> &'t str {
        let lines_before = number.saturating_sub(1);
        if lines_before < self.lines_before {
            *self = Self::default();
        }
        let rest = text.get(self.start..).unwrap_or_default();
        if let Some(skipped) = (lines_before - self.lines_before).checked_sub(1) {
            let end = memchr::memchr_iter(b'\n', rest.as_bytes()).nth(skipped as usize);
            *self =
                Self { lines_before, start: self.start + end.map_or(rest.len(), |end| end + 1) };
        }
        first_command(text.get(self.start..).unwrap_or_default()).trim()
    }
}

#[cfg(test)]
mod tests {
    use super::LineCursor;

    #[test]
    fn finds_continued_lines_in_any_order() {
        let text = "one\n  two \\\r\nthree |\n\nfour\n\nlast |";
        let lines =
            ["one", "two \\\r\nthree |\n\nfour", "three |\n\nfour", "", "four", "", "last |", ""];
        let mut cursor = LineCursor::default();
        for number in [1, 2, 2, 5, 8, 3, 4, 7, 6, 1] {
            assert_eq!(cursor.continued_line(text, number), lines[number as usize - 1], "{number}");
        }
    }
}
