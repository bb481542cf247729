//! Publishing.

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, SkillName};

use crate::Access;

/// The reply to an upload: 201 for a new version, 200 when it equals the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Published {
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    pub digest: Digest,
    pub access: Access,
    /// Whether this upload made the version.
    pub created: bool,
}
