//! Reads the simplest YAML, which is most frontmatter, many times faster than the full parser.
//!
//! It takes only lines of `key: text`, and maps of such lines. The tests compare it with the full
//! parser, which reads everything else.

use std::iter::Peekable;
use std::ops::Range;

use super::{Node, Style, Value};
use crate::base::text::{Line, lines, sum_bytes};

const LONGEST_KEY: usize = 64;
/// A map that is indented further is left to the full parser, which limits the depth.
const WIDEST_INDENT: usize = 8;

/// The root of `text`, which starts at offset `base`. `None` if it is not that simple.
pub(super) fn parse(text: &str, base: usize) -> Option<Node> {
    // Control characters other than LF, which include the tab and CR.
    let is_control = |byte: u8| (byte < b' ' && byte != b'\n') || byte == 0x7f;
    let is_special =
        |c| matches!(c, '\u{80}'..='\u{9f}' | '\u{fdd0}' | '\u{feff}' | '\u{fffe}'..='\u{ffff}');
    if sum_bytes(text, |byte| is_control(byte).into()) > 0
        || (!text.is_ascii() && text.contains(is_special))
    {
        return None;
    }
    map(&mut lines(text).peekable(), 0, base)
}

fn indent_of(line: &Line<'_>) -> usize {
    line.text.len() - line.text.trim_ascii_start().len()
}

/// Reads lines until one is indented by less than `indent`.
fn map<'a>(
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    indent: usize,
    base: usize,
) -> Option<Node> {
    let mut pairs = Vec::new();
    while let Some(line) = lines.next_if(|line| indent_of(line) >= indent) {
        let (entry, start) = (&line.text[indent..], base + line.start + indent);
        let in_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let (key, rest) =
            entry.split_at(entry.bytes().take(LONGEST_KEY).take_while(in_key).count());
        let value = match rest.strip_prefix(':')? {
            "" => {
                let inner = lines.peek().map(indent_of)?;
                (indent < inner && inner <= WIDEST_INDENT).then(|| map(lines, inner, base))??
            }
            rest => scalar(rest.strip_prefix(' ')?, start + key.len() + ": ".len())?,
        };
        pairs.push((scalar(key, start)?, value));
    }
    let span = pairs.first()?.0.span.start..pairs.last()?.1.span.end;
    Some(node(Value::Map(pairs.into()), Style::Plain, span))
}

/// A text that is all of `typed`, with no escape, comment or colon that means something.
fn scalar(typed: &str, start: usize) -> Option<Node> {
    let bytes = typed.as_bytes();
    let (style, text) = match *bytes {
        [quote @ (b'"' | b'\''), ref inside @ .., last] if last == quote => {
            let style = if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted };
            memchr::memchr2(quote, b'\\', inside)
                .is_none()
                .then(|| (style, &typed[1..=inside.len()]))?
        }
        _ => {
            let is_syntax = |at: usize| match bytes[at] {
                b':' => bytes.get(at + 1).is_none_or(|next| *next == b' '),
                _ => bytes[at - 1] == b' ',
            };
            let is_text = typed.starts_with(char::is_alphanumeric)
                && !typed.ends_with(' ')
                && !memchr::memchr2_iter(b':', b'#', bytes).any(is_syntax);
            is_text.then_some((Style::Plain, typed))?
        }
    };
    Some(node(Value::Scalar(text.into()), style, start..start + typed.len()))
}

fn node(value: Value, style: Style, span: Range<usize>) -> Node {
    Node { span, value, style, tag: None, has_anchor: false, is_alias: false }
}
