//! A place in a skill.

use serde::{Deserialize, Serialize};

/// A file, or a range within one line of it. Lines and columns count from 1, and columns count code
/// points.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Place"))]
#[non_exhaustive]
pub struct SourceLocation {
    /// Relative to the skill. `None` when the whole input is meant.
    pub file: Option<String>,
    /// `None` when the whole file is meant.
    pub line: Option<u32>,
    /// The first column.
    pub column: Option<u32>,
    /// The column after the last one, on the same line.
    pub end_column: Option<u32>,
}

impl SourceLocation {
    /// The location of a whole file, or of the whole input if `path` is `None`.
    pub(crate) fn of_file<'a>(path: impl Into<Option<&'a str>>) -> Self {
        Self { file: path.into().map(str::to_owned), ..Self::default() }
    }
}
