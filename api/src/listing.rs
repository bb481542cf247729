//! What the store may say about a skill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, HostId, SkillName, TokenEstimate, Verdict};

/// Who may see a skill's listing, and who may have its package.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Anyone sees the listing; the package needs a right.
    #[default]
    Listed,
    /// Both need a right.
    Private,
    /// Anyone has both.
    Open,
}

/// A skill as the store shows it.
///
/// Pages, search and the public API are built from this type alone. It has no field for a body, a
/// file name or other frontmatter, and must never get one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub publisher: String,
    pub name: SkillName,
    pub description: String,
    pub license: Option<String>,
    pub access: Access,
    /// The version that this listing describes: the latest, unless another was asked for.
    #[serde(flatten)]
    pub version: Version,
}

/// The facts that the registry computed about one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    #[serde(rename = "version")]
    pub number: u32,
    pub digest: Digest,
    /// RFC 3339, in UTC.
    pub published_at: String,
    /// Of the package, in bytes.
    pub size: u64,
    pub tokens: TokenEstimate,
    pub instructions_only: bool,
    pub hosts: BTreeMap<HostId, Verdict>,
}

/// A listing with all of its versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListingDetail {
    #[serde(flatten)]
    pub listing: Listing,
    /// Newest first.
    pub versions: Vec<Version>,
}

/// One page of a catalog or a search.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListingPage {
    pub skills: Vec<Listing>,
    /// Pass it as `cursor` for the next page. `None` on the last one.
    pub next_cursor: Option<String>,
}
