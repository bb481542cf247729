//! The cached results of asking a locked skill's source about it.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::lock::{Entry, Pin};
use crate::client::cache::{self, CHECKS};

/// The result of asking a source about a skill.
#[derive(Clone, Serialize, Deserialize)]
pub struct SourceCheck {
    #[serde(rename = "standing")]
    pub status: SourceStatus,
    /// Detail to display: the newer version, or the reason for a yank.
    pub note: Option<String>,
    /// When the source was asked: RFC 3339, in UTC.
    pub at: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceStatus {
    Current,
    Outdated,
    Yanked,
    Blocked,
    Gone,
}

impl SourceCheck {
    pub fn now(status: SourceStatus, note: Option<String>) -> Self {
        let at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { status, note, at }
    }

    /// Caches it as the latest result, and returns what is now cached. `Gone` does not replace
    /// `Blocked`, so deleting a blocked version does not unblock it.
    pub fn save(self, key: &str) -> Self {
        let known = Self::cached(key).filter(|_| self.status == SourceStatus::Gone);
        let check = known.filter(|it| it.status == SourceStatus::Blocked).unwrap_or(self);
        cache::write_json(CHECKS, key, &check);
        check
    }

    /// The latest result under `key`, from any of the user's projects.
    pub fn cached(key: &str) -> Option<Self> {
        cache::read_json(CHECKS, key)
    }

    /// The cache key for an entry's results. It changes when the entry's source or hash does.
    pub fn key(entry: &Entry) -> String {
        let Entry { name, source, hash, served, pin, .. } = entry;
        pin.as_ref().map_or_else(|| format!("{name} {source:?} {hash:?} {served:?}"), Self::pin_key)
    }

    pub fn pin_key(pin: &Pin) -> String {
        let name = pin.source.files().map(|_| format!(" {}", pin.name)).unwrap_or_default();
        format!("{} {}{name}", pin.source.address(), pin.digest)
    }
}
