//! Recovers text that an agent reads but a Markdown parser drops: link definitions, which people
//! also use as comments, and extra cells in a table row.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::reveal::revealed_html;

/// Tracks the parser's position, to find source text that no event covers.
pub struct Dropped<'a> {
    text: &'a str,
    /// Where the last event left off.
    seen: usize,
    in_code: bool,
}

impl<'a> Dropped<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, seen: 0, in_code: false }
    }

    /// The HTML for what was dropped between the last event and this one.
    pub fn before(&mut self, event: &Event, span: Range<usize>) -> Option<String> {
        let (next, seen) = match event {
            // A list may contain only items, so text dropped at its end is shown after it.
            Event::End(TagEnd::List(_)) => return None,
            Event::Start(_) => (span.start, span.start),
            Event::End(_) => (span.end, span.end),
            _ => (span.start, span.end),
        };
        // A fence's info and a link's target are shown with their own events.
        let shown = self.in_code || matches!(event, Event::End(TagEnd::Link | TagEnd::Image));
        let html = self.up_to(next).filter(|_| !shown);
        self.seen = self.seen.max(seen);
        match event {
            Event::Start(Tag::CodeBlock(_)) => self.in_code = true,
            Event::End(TagEnd::CodeBlock) => self.in_code = false,
            Event::End(TagEnd::TableRow) => return html.map(|html| format!("<td>{html}</td>")),
            _ => {}
        }
        html
    }

    pub fn rest(&self) -> Option<String> {
        self.up_to(self.text.len())
    }

    fn up_to(&self, end: usize) -> Option<String> {
        let gap = self.text.get(self.seen..end)?.trim();
        // Markdown syntax is ASCII and has no letters but a ticked box, so anything else is content.
        let unticked = gap.strip_suffix("[x]").or(gap.strip_suffix("[X]")).unwrap_or(gap);
        let has_words = unticked.contains(|c: char| c.is_alphabetic() || !c.is_ascii());
        has_words.then(|| format!("<pre><code>{}</code></pre>", revealed_html(gap)))
    }
}
