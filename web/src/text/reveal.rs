//! Makes hidden characters visible.

use std::fmt::Write;

use html_escape::{encode_text, encode_text_to_string};
use skillpin_core::hidden_text;

use crate::markup::Markup;

/// Unicode tag characters mirror ASCII at this offset, and so can spell out a message.
const TAG_OFFSET: u32 = 0xE0000;

/// `text`, escaped, with a visible mark in place of each run of hidden characters.
pub fn revealed(text: &str) -> Markup {
    Markup::new(revealed_html(text))
}

/// The mark that stands for a run of hidden characters.
pub fn spelt(run: &str) -> Markup {
    Markup::new(mark(run))
}

fn mark(run: &str) -> String {
    format!("<mark>{}</mark>", encode_text(&spelt_out(run)))
}

pub(super) fn revealed_html(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    let mut start = 0;
    for run in hidden_text(text) {
        encode_text_to_string(&text[start..run.start], &mut html);
        html.push_str(&mark(&text[run.clone()]));
        start = run.end;
    }
    encode_text_to_string(&text[start..], &mut html);
    html
}

fn spelt_out(run: &str) -> String {
    let mirrored = |c: char| {
        char::from_u32(u32::from(c).checked_sub(TAG_OFFSET)?).filter(|it| (' '..='~').contains(it))
    };
    let mut spelt = String::from("hidden: ");
    for c in run.chars() {
        match mirrored(c) {
            Some(letter) => spelt.push(letter),
            None => _ = write!(spelt, "‹U+{:04X}›", u32::from(c)),
        }
    }
    spelt
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_out_what_is_hidden() {
        assert_eq!(revealed_html("a\u{202e}<b"), "a<mark>hidden: ‹U+202E›</mark>&lt;b");
        assert_eq!(revealed_html("a\u{e003c}\u{e0062}"), "a<mark>hidden: &lt;b</mark>");
    }

    #[test]
    fn leaves_emoji_whole() {
        assert_eq!(revealed_html("👩‍💻"), "👩‍💻");
    }
}
