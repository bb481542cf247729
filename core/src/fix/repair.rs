//! One change to `SKILL.md`.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Repair {
    /// Other text in place of a range of bytes.
    Replace { span: Range<usize>, with: String },
    /// The file is named exactly `SKILL.md`.
    Rename,
}

impl Repair {
    pub fn replace(span: Range<usize>, with: impl Into<String>) -> Self {
        Self::Replace { span, with: with.into() }
    }
}
