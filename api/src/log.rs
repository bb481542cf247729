//! What the transparency log records of a version. Its proofs are in `skillpin_log`.

use serde::{Deserialize, Serialize};

/// What happened to a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LogAction {
    Publish,
    Yank,
    Block,
    /// It is neither yanked nor blocked any more.
    Unyank,
    Delete,
}

impl LogAction {
    /// Its name in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Publish => "publish",
            Self::Yank => "yank",
            Self::Block => "block",
            Self::Unyank => "unyank",
            Self::Delete => "delete",
        }
    }
}

/// One of a version's entries, as its page shows it.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct LogLine {
    pub position: u64,
    pub action: LogAction,
}
