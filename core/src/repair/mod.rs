//! The edits to `SKILL.md` that rules propose, and the code that works each one out.
//!
//! Nothing is applied here: `check` decides which repairs are safe, and makes them.

mod deviations;
mod fences;
mod invalid_field;
mod json_string;
mod mistake;
mod quote;

use std::ops::Range;

pub(crate) use mistake::{Mistake, MistakeKind};
pub(crate) use quote::{quote, scalar};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Repair {
    /// Replace a range of bytes.
    Replace { span: Range<usize>, with: String },
    /// Rename the file to `SKILL.md`.
    Rename,
}

impl Repair {
    pub fn replace(span: Range<usize>, with: impl Into<String>) -> Self {
        Self::Replace { span, with: with.into() }
    }
}
