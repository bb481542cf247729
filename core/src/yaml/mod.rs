//! YAML as a tree that knows where each value stands.
//!
//! One parse serves the rules and every host model. It reads YAML 1.2, and also the few departures
//! from it that some parsers let pass; those are recorded as [`Slip`]s for each reader to judge.

mod data;
mod node;
mod parse;
mod schema;
mod slip;

pub(crate) use node::{Node, Style, Value};
pub(crate) use parse::{Error, ErrorKind, Parsed, parse};
pub(crate) use schema::{Schema, Type, is_standard_tag};
pub(crate) use slip::{Slip, SlipKind, surrogate_pairs};

/// Whether YAML forbids `c` in a document, other than as an escape.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}
