//! The destinations of links and images.

use std::ops::{ControlFlow, Range};

use super::{blocks, line_around};

/// Visits the destination of each `[text](here)` and `[label]: here` that is not in code.
pub(crate) fn links(
    text: &str,
    from: usize,
    visit: &mut dyn FnMut(Range<usize>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let may_link = |at: usize| matches!(text.as_bytes().get(at + 1), Some(b'(' | b':'));
    // Finding blocks is slower than this scan, so stop after the last possible link.
    let last = memchr::memchr_iter(b']', text.as_bytes()).rfind(|&at| may_link(at));
    let Some(last) = last else { return ControlFlow::Continue(()) };
    let blocks = blocks(text, from).take_while(|block| block.span.start <= last);
    for prose in blocks.filter(|block| block.language.is_none()) {
        let mut done = 0;
        for at in memchr::memchr_iter(b']', text[prose.span.clone()].as_bytes()) {
            let at = prose.span.start + at;
            if at >= done && may_link(at) {
                let line = line_around(text, at);
                done = line.end;
                in_line(&text[..line.end], line.start, visit)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Visits the links in the line that runs from `start` to the end of `text`.
fn in_line(
    text: &str,
    start: usize,
    visit: &mut dyn FnMut(Range<usize>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let bytes = text.as_bytes();
    let first = text.len() - text[start..].trim_ascii_start().len();
    let (mut at, mut code, mut open) = (first, 0, 0_usize);
    // A footnote looks like a link definition, but has no destination.
    let mut may_define = text[first..].starts_with('[') && !text[first..].starts_with("[^");
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'`' => {
                let run = 1 + bytes[at..].iter().take_while(|&&next| next == b'`').count();
                at += run - 1;
                if code == 0 || code == run {
                    code = run - code;
                }
            }
            _ if code > 0 => {}
            b'\\' => at += 1,
            b'<' if text[at..].starts_with("!--") => {
                at += text[at..].find("-->").unwrap_or(text.len() - at);
            }
            b'[' => open += 1,
            b']' if open > 0 => {
                open -= 1;
                let is_inline = bytes.get(at) == Some(&b'(');
                if std::mem::take(&mut may_define) && bytes.get(at) == Some(&b':') || is_inline {
                    let (span, end) = destination(text, at + 1);
                    let rest = text[end..].trim_ascii_start();
                    let is_ended = if is_inline { rest.starts_with(')') } else { rest.is_empty() };
                    if is_ended || rest.starts_with(['"', '\'']) {
                        visit(span)?;
                    }
                    at = end;
                }
            }
            _ => {}
        }
    }
    ControlFlow::Continue(())
}

/// The link destination at or after `from`, and the offset past it and any angle brackets.
fn destination(text: &str, from: usize) -> (Range<usize>, usize) {
    let rest = text[from..].trim_ascii_start();
    let start = text.len() - rest.len();
    if let Some(inside) = rest.strip_prefix('<') {
        let end = start + 1 + inside.find('>').unwrap_or(inside.len());
        return (start + 1..end, text.len().min(end + 1));
    }
    let mut depth = 0;
    let length = rest.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0 || byte.is_ascii_whitespace()
    });
    let end = start + length.unwrap_or(rest.len());
    (start..end, end)
}
