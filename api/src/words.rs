//! Finds the words that differ between removed lines and the lines that replace them.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::pieces::is_blank;
use crate::{DiffLine, LineKind};

/// The most bytes that are compared word by word at once, and in one file. Beyond either, a line
/// gets one mark, from its first difference to its last. That keeps the time linear.
const BYTES_AT_ONCE: usize = 16 * 1024;
const BYTES_PER_FILE: usize = 64 * 1024;

/// Marks the hunks of one file.
#[derive(Default)]
pub(crate) struct Marker {
    compared: usize,
}

impl Marker {
    pub fn mark(&mut self, lines: &mut [DiffLine]) {
        for change in lines.split_mut(|line| line.kind == LineKind::Same) {
            let removed = change.iter().take_while(|line| line.kind == LineKind::Removed).count();
            let (old, new) = change.split_at_mut(removed);
            if old.is_empty() || new.is_empty() {
                continue;
            }
            // All lines are compared together, so that wrapping a paragraph again marks no word.
            if self.affords(old, new) {
                by_words(old, new);
            } else if old.len() == new.len() {
                for (old, new) in old.chunks_mut(1).zip(new.chunks_mut(1)) {
                    match self.affords(old, new) {
                        true => by_words(old, new),
                        false => by_ends(&mut old[0], &mut new[0]),
                    }
                }
            }
            change.iter_mut().for_each(tidy);
        }
    }

    fn affords(&mut self, old: &[DiffLine], new: &[DiffLine]) -> bool {
        let bytes: usize = old.iter().chain(new).map(|line| line.text.len()).sum();
        let fits = bytes <= BYTES_AT_ONCE && self.compared + bytes <= BYTES_PER_FILE;
        self.compared += if fits { bytes } else { 0 };
        fits
    }
}

/// A word is a run of letters and digits. Any other character stands alone, and so does each one of
/// a script that is written without spaces.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let joins = |c: char| {
        c.is_alphanumeric()
            && !is_blank(c)
            && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}')
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, &text[end..]);
        let first = rest.chars().next()?;
        end += (rest.len() - rest.trim_start_matches(joins).len()).max(first.len_utf8());
        Some(start..end)
    })
}

#[derive(PartialEq, Eq, Hash)]
enum Word<'a> {
    Within(&'a str),
    /// White space before the rest of its line.
    Leading(&'a str),
    /// White space after it.
    Trailing(&'a str),
}

/// The index of a line, and a mark in it.
type Place = (usize, [usize; 2]);

/// Each word of `lines`, and its place. A line's end counts as a space, and has no place.
fn words_of(lines: &[DiffLine]) -> (Vec<Word<'_>>, Vec<Option<Place>>) {
    let of_line = lines.iter().enumerate().flat_map(|(index, line)| {
        let text = line.split_ending().0;
        let inner = text.len() - text.trim_start().len()..text.trim_end().len();
        let word = move |at: Range<usize>| {
            let kind = match at.start {
                start if start < inner.start => Word::Leading,
                start if start < inner.end => Word::Within,
                _ => Word::Trailing,
            };
            (kind(&text[at.clone()]), Some((index, [at.start, at.end])))
        };
        words(text).map(word).chain([(Word::Within(" "), None)])
    });
    of_line.unzip()
}

fn by_words(old: &mut [DiffLine], new: &mut [DiffLine]) {
    let ((old_words, old_places), (new_words, new_places)) = (words_of(old), words_of(new));
    let operations = capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
    for operation in operations.iter().filter(|it| it.tag() != DiffTag::Equal) {
        for &(line, mark) in old_places[operation.old_range()].iter().flatten() {
            old[line].marks.push(mark);
        }
        for &(line, mark) in new_places[operation.new_range()].iter().flatten() {
            new[line].marks.push(mark);
        }
    }
}

fn by_ends(old: &mut DiffLine, new: &mut DiffLine) {
    fn shared(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
        old.zip(new).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let (before, after) = (old.split_ending().0, new.split_ending().0);
    let start = shared(before.chars(), after.chars());
    let tail = shared(before[start..].chars().rev(), after[start..].chars().rev());
    for line in [old, new] {
        let end = line.split_ending().0.len() - tail;
        line.marks.extend((start < end).then_some([start, end]));
    }
}

/// Joins marks that touch or have one space between them. Removes them from a line that keeps less
/// than a third of its text, where they would only be noise.
fn tidy(line: &mut DiffLine) {
    let mut marks = std::mem::take(&mut line.marks);
    marks.dedup_by(|next, last| {
        let joins = matches!(&line.text[last[1]..next[0]], "" | " ");
        if joins {
            last[1] = next[1];
        }
        joins
    });
    let ink = |text: &str| text.chars().filter(|c| !is_blank(*c)).count();
    let changed: usize = marks.iter().map(|&[start, end]| ink(&line.text[start..end])).sum();
    if 3 * changed <= 2 * ink(&line.text) {
        marks.shrink_to_fit();
        line.marks = marks;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Hunk, LineKind, PieceKind};

    /// The changed lines, with each mark in square brackets and what is spelt out as its code.
    fn marked(old: &str, new: &str) -> Vec<String> {
        let lines = Hunk::between(old, new).into_iter().flat_map(|hunk| hunk.lines);
        let changed = lines.filter(|line| line.kind != LineKind::Same);
        changed
            .map(|line| {
                let pieces = line.pieces().into_iter().map(|piece| match piece.kind {
                    PieceKind::Plain => piece.text.to_owned(),
                    PieceKind::Changed | PieceKind::Space => format!("[{}]", piece.text),
                    PieceKind::Hidden => piece.text.escape_unicode().to_string(),
                });
                pieces.collect()
            })
            .collect()
    }

    #[test]
    fn words_and_white_space_are_marked() {
        for (old, new, expected) in [
            (
                "Never push to main.",
                "Always push to main.",
                ["[Never] push to main.", "[Always] push to main."],
            ),
            (
                "Ask a very old friend first.",
                "Ask a new friend first.",
                ["Ask a [very old] friend first.", "Ask a [new] friend first."],
            ),
            ("a b\n", "a b  \n", ["a b", "a b[  ]"]),
            ("  a\n", "\ta\n", ["[  ]a", "[\t]a"]),
            ("a\n", "a\r\n", ["a", "a"]),
            ("先读文件再写", "先读代码再写", ["先读[文件]再写", "先读[代码]再写"]),
            (
                "Read the file.",
                "Something else entirely.",
                ["Read the file.", "Something else entirely."],
            ),
        ] {
            assert_eq!(marked(old, new), expected);
        }
    }

    #[test]
    fn what_cannot_be_seen_is_spelt_out() {
        for (old, new, expected) in [
            ("a b", "a \u{200b}b", r"a \u{200b}b"),
            ("", "new \u{200b}line\u{ad}", r"new \u{200b}line\u{ad}"),
            ("a b", "a\u{a0}b", r"a\u{a0}b"),
            ("é é", "é\u{200d} é", r"é\u{200d} é"),
            ("run ignore", "run ig\u{200b}nore", r"run ig\u{200b}nore"),
            ("", "👩‍💻 ❤️ 1️⃣ می‌روم oui\u{a0}!", "👩‍💻 ❤️ 1️⃣ می‌روم oui\u{a0}!"),
        ] {
            assert_eq!(marked(old, new).pop().unwrap().replace(['[', ']'], ""), expected);
        }
    }

    #[test]
    fn a_paragraph_that_is_wrapped_again_has_only_its_changed_word_marked() {
        let lines = marked("one two three\nfour five six\n", "one two\nthree four five seven\n");
        assert_eq!(
            lines,
            ["one two three", "four five [six]", "one two", "three four five [seven]"]
        );
        assert_eq!(marked("a\nb\n", "a \n b\n"), ["a", "b", "a[ ]", "[ ]b"]);
        assert_eq!(marked("a\n  b\n", "a  \nb\n"), ["a", "[  ]b", "a[  ]", "b"]);
    }

    #[test]
    fn every_line_of_a_long_change_is_marked() {
        let old: String = (0..20_000).map(|number| format!("Line é{number}\n")).collect();
        let lines = marked(&old, &old.replace('\n', " \n"));
        assert_eq!(lines.iter().filter(|line| line.ends_with("[ ]")).count(), 20_000);
        let long = "word ".repeat(100_000);
        assert!(marked(&format!("{long}é{long}"), &format!("{long}è{long}"))[1].contains("[è]"));
    }

    #[test]
    fn the_pieces_of_a_line_are_all_of_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || -> String {
            let parts = ["a", "é", " ", "\t", "\n", "\r", "\u{200b}", "\u{a0}", "\u{e0061}", "字"];
            (0..random.usize(..40)).map(|_| parts[random.usize(..parts.len())]).collect()
        };
        for _ in 0..2000 {
            for line in Hunk::between(&text(), &text()).iter().flat_map(|hunk| &hunk.lines) {
                let joined: String = line.pieces().iter().map(|piece| piece.text).collect();
                assert_eq!(joined, line.split_ending().0);
            }
        }
    }
}
