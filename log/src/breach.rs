//! The ways in which a registry's answer can fail its checks.

use std::fmt;

use skillpin_core::Digest;

/// It prints as a clause about "its log", where "it" is the registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breach {
    Unsigned,
    ChangedKey { before: String, now: String },
    RolledBack { before: u64, now: u64 },
    Forked { size: u64 },
    Omitted { version: String },
    Swapped { version: String, logged: Digest, offered: Digest },
    BadProof { version: String },
}

impl Breach {
    /// Whether an honest operator's restore or change of key looks the same.
    pub fn may_be_honest(&self) -> bool {
        matches!(self, Self::ChangedKey { .. } | Self::RolledBack { .. } | Self::Forked { .. })
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned => f.write_str("its log's checkpoint is not signed by its key"),
            // Only the names, so that nobody copies the key to trust from the error itself.
            Self::ChangedKey { before, now } => {
                let [before, now] = [before, now].map(|key| key.split('+').next().unwrap_or(key));
                write!(f, "its log's key has changed, from {before} to {now}")
            }
            Self::RolledBack { before, now } => {
                write!(f, "its log has been rolled back, from {before} entries to {now}")
            }
            Self::Forked { size } => {
                write!(f, "its log has forked, and no longer starts with the same {size} entries")
            }
            Self::Omitted { version } => write!(f, "its log gives you no entry for {version}"),
            Self::Swapped { version, logged, offered } => {
                write!(f, "its log has {version} as {logged}, and not as {offered}")
            }
            Self::BadProof { version } => {
                write!(f, "its proof that {version} is in its log is wrong")
            }
        }
    }
}

impl std::error::Error for Breach {}
