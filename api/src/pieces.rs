//! Splits a line of a diff into the parts that a page or a terminal shows differently.

use skillpin_core::hidden_text;

use crate::{DiffLine, LineKind};

/// A part of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub kind: PieceKind,
}

/// How to show a [`Piece`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Plain,
    /// Words that changed.
    Changed,
    /// Spaces and tabs that changed, with no word among them.
    Space,
    /// Characters that must be spelt out, since nobody would see them.
    Hidden,
}

impl DiffLine {
    /// The line without its ending. Any line shows [`hidden_text`], and a changed line also the
    /// other invisible characters that it has no use for.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let text = self.split_ending().0;
        let mut hidden = hidden_text(text).peekable();
        let mut marks = (self.marks.iter())
            .filter_map(|&[start, end]| {
                Some((start..end, text.get(start..end)?.chars().all(is_blank)))
            })
            .peekable();
        let mut pieces: Vec<Piece> = Vec::new();
        let (mut start, mut base) = (0, ' ');
        for (at, c) in text.char_indices() {
            let end = at + c.len_utf8();
            while hidden.next_if(|run| run.end <= at).is_some() {}
            while marks.next_if(|(mark, _)| mark.end <= at).is_some() {}
            let blank_mark = marks.peek().filter(|(mark, _)| mark.start <= at).map(|it| it.1);
            let is_stray = || is_invisible(c) && !shapes_writing(base, c, &text[end..]);
            let kind = match blank_mark {
                _ if hidden.peek().is_some_and(|run| run.start <= at) => PieceKind::Hidden,
                _ if self.kind != LineKind::Same && is_stray() => PieceKind::Hidden,
                Some(true) if matches!(c, ' ' | '\t') => PieceKind::Space,
                Some(true) => PieceKind::Hidden,
                Some(false) => PieceKind::Changed,
                None => PieceKind::Plain,
            };
            match pieces.last_mut() {
                Some(last) if last.kind == kind => last.text = &text[start..end],
                _ => {
                    start = at;
                    pieces.push(Piece { text: &text[at..end], kind });
                }
            }
            if !is_invisible(c) {
                base = c;
            }
        }
        pieces
    }
}

/// Whether `c` leaves no ink.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// Controls, and Unicode's default ignorable characters.
fn is_invisible(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// Whether `c`, after the visible character `base`, is part of an emoji or of a script that needs
/// joiners, selectors or direction marks.
fn shapes_writing(base: char, c: char, after: &str) -> bool {
    let shapes = matches!(c,
        '\u{200c}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0020}'..='\u{e01ef}');
    let is_keycap = c == '\u{fe0f}' && after.starts_with('\u{20e3}');
    is_keycap || (shapes && !base.is_ascii() && !base.is_whitespace())
}
