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
