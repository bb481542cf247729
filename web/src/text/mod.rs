//! Renders a skill's text as HTML, with markup escaped and hidden characters made visible.

mod anchors;
mod dropped;
mod markdown;
mod reveal;

use leptos::prelude::*;

pub use self::markdown::{Links, manual, markdown};
pub use self::reveal::{revealed, spelt};
use crate::markup::{Markup, each};

/// The most of one file that a page shows. Its HTML can be many times as large.
const SHOWN_BYTES: usize = 512 * 1024;
const SHOWN_LINES: usize = 10_000;

/// `text` with its lines numbered. Each line has an anchor such as `#L12`.
pub fn numbered(text: &str) -> Markup {
    let (shown, rest) = truncated(text);
    let lines = each((1u32..).zip(lines(shown)), |(number, line)| {
        markup! { <div id=format!("L{number}")><span>{number}</span><code>{revealed(line)}</code></div> }
    });
    markup! { <div class="lines">{lines}</div> {rest} }
}

/// A message in which backticks mark code.
pub fn with_code(message: &str) -> Markup {
    if message.matches('`').count() % 2 == 1 {
        return revealed(message);
    }
    let parts = each(message.split('`').enumerate(), |(index, part)| match index % 2 {
        0 => revealed(part),
        _ => markup! { <code>{revealed(part)}</code> },
    });
    markup! { {parts} }
}

/// Lines as findings count them: they end at LF, CRLF or a lone CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// As much of `text` as a page shows, and a notice if that is not all.
fn truncated(text: &str) -> (&str, Option<Markup>) {
    let bytes = text.floor_char_boundary(SHOWN_BYTES);
    let ends = text[..bytes].match_indices(['\r', '\n']).map(|(at, _)| at);
    let end = ends.filter(|at| !text[*at..].starts_with("\r\n")).nth(SHOWN_LINES).unwrap_or(bytes);
    let rest = (end < text.len()).then(|| {
        markup! { <p class="notice warn">"This is only the start of the file. Raw has all of it."</p> }
    });
    (&text[..end], rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lines_of_every_ending() {
        assert_eq!(lines("a\r\nb\rc\n\nd").collect::<Vec<_>>(), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn says_when_it_cuts_a_file() {
        for long in ["é".repeat(SHOWN_BYTES), "\r".repeat(SHOWN_LINES * 2)] {
            let (shown, rest) = truncated(&long);
            assert!(shown.len() < long.len() && rest.is_some());
        }
        assert!(truncated(&"a\r\n".repeat(SHOWN_LINES)).1.is_none());
    }
}
