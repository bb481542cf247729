//! What an upload asks for, and who asks.

use skillpin_api::{Access, PublishOptions, VersionOrigin, VersionSource};
use skillpin_core::Digest;

use crate::service::bindings::Places;
use crate::storage::Id;

/// Everything about an upload but its bytes.
pub struct Submission {
    pub publisher: String,
    pub options: PublishOptions,
    pub origin: Option<VersionOrigin>,
    pub source: Option<VersionSource>,
    /// The account that uploaded it, and the widest level that this account may give a skill.
    pub author: String,
    pub widest: Access,
    /// Set if it has waited, and the caller approves it.
    pub approval: Option<Approval>,
}

#[derive(Clone, Copy)]
pub struct Approval {
    pub review: Id,
    pub digest: Digest,
    /// The skill's level at the time of the upload, if it existed.
    pub access_before: Option<Access>,
}

impl Submission {
    pub(super) fn places(&self) -> Places {
        Places::of(self.origin.as_ref(), self.source.as_ref())
    }
}
