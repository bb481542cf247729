//! Parses YAML into a tree with source spans.
//!
//! The rules and all host models share one parse. It accepts YAML 1.2, plus a few departures that
//! some parsers tolerate. Those are recorded as [`Deviation`]s, so each host model can accept or
//! reject them.

mod data;
mod deviation;
mod node;
mod parse;
mod schema;
mod simple;

pub(crate) use deviation::{Deviation, DeviationKind, surrogate_pairs};
pub(crate) use node::{Node, Style, Value};
pub(crate) use parse::{Error, ErrorKind, Parsed, parse};
pub(crate) use schema::{Schema, Type, is_standard_tag};

/// The offset of the first character that YAML forbids even in quotes.
pub(crate) fn first_unprintable(text: &str) -> Option<usize> {
    let may_start_one =
        |byte| matches!(byte, 0..=0x08 | 0x0b | 0x0c | 0x0e..=0x1f | 0x7f | 0xc2 | 0xef);
    if crate::base::text::sum_bytes(text, |byte| may_start_one(byte).into()) == 0 {
        return None;
    }
    text.find(|c: char| {
        c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    })
}
