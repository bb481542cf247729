//! What changed between two versions.

use serde::{Deserialize, Serialize};

use crate::form;

/// Which versions to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DiffQuery {
    pub from: u32,
    pub to: u32,
    /// Only this file. It gives the lines of a file that the whole diff had no room for.
    #[serde(default, deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// The files that differ, in path order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diff {
    pub from: u32,
    pub to: u32,
    pub files: Vec<FileDiff>,
}

/// How one file differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FileDiff {
    pub path: String,
    pub change: Change,
    /// `null` if it was added.
    pub old_size: Option<u64>,
    /// `null` if it was removed.
    pub new_size: Option<u64>,
    pub hunks: Vec<Hunk>,
    /// Why `hunks` is empty though the file has content.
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
    /// It is not text.
    Binary,
    /// It is too large to compare: download both versions.
    TooLarge,
    /// This reply is full: ask for the file by its `path`.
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
    /// Its number in the old file, from 1.
    pub old: Option<u32>,
    /// Its number in the new file, from 1.
    pub new: Option<u32>,
    /// With its line ending, if it has one.
    pub text: String,
}

/// Which of the two files holds a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    Same,
    Removed,
    Added,
}
