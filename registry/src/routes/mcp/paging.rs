//! Splits a tool's result into pages that hosts pass to a model whole.

use std::ops::Range;

use serde_json::{Value, json};
use skillpin_core::Digest;

use crate::error::{Error, Result};
use crate::limits::MCP_PAGE_BYTES;

/// The page of a result that a call asks for.
pub struct Page {
    /// Its part of the result: bytes of a text, or items of a list.
    pub range: Range<usize>,
    /// What the model is told after it, unless it is the only page.
    pub note: Option<String>,
    pub next_cursor: Option<String>,
}

impl Page {
    /// Picks one of `pages` by the `cursor` in `inputs`. `source` identifies what was split. A
    /// cursor carries a hash of it, so that pages of two versions are never joined.
    pub fn pick(tool: &str, inputs: &Value, source: &str, pages: &[Range<usize>]) -> Result<Self> {
        let cursor = |index: usize| {
            let hash = Digest::of(format!("{source}\n{:?}", pages.get(index)?).as_bytes()).hex();
            Some(format!("{}-{}", index + 1, &hash[..12]))
        };
        let index = match &inputs["cursor"] {
            Value::Null => Some(0),
            // Some models fill in every input, and leave those that they do not need empty.
            Value::String(given) if given.is_empty() => Some(0),
            Value::String(given) => given
                .split_once('-')
                .and_then(|(number, _)| number.parse::<usize>().ok()?.checked_sub(1))
                .filter(|index| cursor(*index).as_ref() == Some(given)),
            _ => None,
        };
        let index = index.ok_or_else(|| {
            Error::bad_request(format!(
                "This `cursor` belongs to another result, or the result has changed since its \
                 last page. Disregard the earlier pages, and call `{tool}` again with no `cursor`."
            ))
        })?;
        let (number, count, next_cursor) = (index + 1, pages.len(), cursor(index + 1));
        let note = match &next_cursor {
            Some(next) => Some(format!(
                "[Page {number} of {count}. There is more. To read on, call `{tool}` again with \
                 the same inputs and `cursor` set to {next}]"
            )),
            None => (count > 1).then(|| format!("[Page {number} of {count}. This is the end.]")),
        };
        Ok(Self { range: pages[index].clone(), note, next_cursor })
    }

    /// A result with `text` and then the note. They share a block, since a model that calls tools
    /// from a script may print only the first.
    pub fn result(&self, text: &str, meta: Option<Value>) -> Value {
        let text = self.note.as_ref().map_or(text.into(), |note| format!("{text}\n\n{note}"));
        let mut result = json!({ "content": [{ "type": "text", "text": text }] });
        if let Some(meta) = meta {
            result["_meta"] = meta;
        }
        if let Some(next) = &self.next_cursor {
            result["_meta"]["skillpin/next-cursor"] = next.as_str().into();
        }
        result
    }
}

/// The size of `text` as a JSON string, which is how some hosts show it to the model.
pub fn size(text: &str) -> usize {
    text.bytes().map(escaped_size).sum()
}

fn escaped_size(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        ..b' ' => 6,
        _ => 1,
    }
}

/// Splits a text after a line, or else a word, in the second half of each page, or else between
/// two characters. An empty text has one page.
pub fn of_text(text: &str) -> Vec<Range<usize>> {
    let (mut pages, mut start) = (Vec::new(), 0);
    loop {
        let (rest, mut used) = (&text[start..], 0);
        let Some(mut end) = rest.bytes().position(|byte| {
            used += escaped_size(byte);
            used > MCP_PAGE_BYTES
        }) else {
            pages.push(start..text.len());
            return pages;
        };
        while !rest.is_char_boundary(end) {
            end -= 1;
        }
        let after = |gap| rest[..end].rfind(gap).filter(|at| *at > end / 2).map(|at| at + 1);
        let length = after('\n').or_else(|| after(' ')).unwrap_or(end);
        pages.push(start..start + length);
        start += length;
    }
}

/// Splits a list between its items, given their sizes. An empty list has one page.
pub fn of_items(sizes: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let (mut pages, mut page, mut used) = (Vec::new(), 0..0, 0);
    for size in sizes {
        if used + size > MCP_PAGE_BYTES && !page.is_empty() {
            pages.push(page.clone());
            (page.start, used) = (page.end, 0);
        }
        page.end += 1;
        used += size;
    }
    pages.push(page);
    pages
}
