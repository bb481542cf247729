//! What changed between two versions.

use serde::{Deserialize, Serialize};
use skillpin_core::Risks;

use crate::form;

/// Which versions to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DiffQuery {
    pub from: u32,
    pub to: u32,
    /// Compare only this file. Use it for a file that the full diff omitted as `no_room`.
    #[serde(default, deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// The files that differ, in path order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diff {
    pub from: u32,
    pub to: u32,
    /// The capabilities and review findings that `to` has and `from` lacks. They cover the whole
    /// package, even if one `path` was asked for.
    #[serde(default)]
    pub risks: Risks,
    pub files: Vec<FileDiff>,
    /// The removed and added files that are one file under two names. Both are also in `files`.
    #[serde(default)]
    pub renames: Vec<Rename>,
}

/// A file that has a new path, and the same or mostly the same content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rename {
    pub from: String,
    pub to: String,
    /// Empty if only the path has changed.
    pub hunks: Vec<Hunk>,
}

/// How one file differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FileDiff {
    pub path: String,
    pub change: Change,
    /// `null` if the file was added.
    pub old_size: Option<u64>,
    /// `null` if the file was removed.
    pub new_size: Option<u64>,
    pub hunks: Vec<Hunk>,
    /// Why `hunks` is empty although the file has content.
    pub omitted: Option<Omitted>,
}

/// What happened to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Modified,
}

/// Why a file's lines are not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Omitted {
    /// The file is not text.
    Binary,
    /// The file is too large to compare. Download both versions instead.
    TooLarge,
    /// The response reached its size limit. Request the file by its `path`.
    NoRoom,
}

/// Changed lines, with up to three unchanged ones on each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Hunk {
    pub lines: Vec<DiffLine>,
}

/// One line of a [`Hunk`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DiffLine {
    pub kind: LineKind,
    /// The line number in the old file, from 1.
    pub old: Option<u32>,
    /// The line number in the new file, from 1.
    pub new: Option<u32>,
    /// The line, including its line ending if it has one.
    pub text: String,
    /// The words and white space that changed, each as a start and an end in the UTF-8 bytes of
    /// `text`. Omitted if the line is unchanged, or changed as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<[usize; 2]>,
}

impl DiffLine {
    /// The line without its ending, and that ending.
    pub fn split_ending(&self) -> (&str, &str) {
        let words = self.text.strip_suffix("\r\n").or(self.text.strip_suffix('\n'));
        self.text.split_at(words.unwrap_or(&self.text).len())
    }
}

/// Whether a line is unchanged, removed or added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    Same,
    Removed,
    Added,
}
