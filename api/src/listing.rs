//! What the store may say about a skill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, HostId, SkillName, TokenEstimate, Verdict};

use crate::{Access, Role};

/// A skill as the store shows it.
///
/// Pages, search and the public API are built from this type alone. It has no field for a body, a
/// file name or other frontmatter, and must never get one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Listing {
    pub publisher: String,
    pub name: SkillName,
    /// The store description if there is one, and otherwise the skill's own.
    pub description: String,
    pub license: Option<String>,
    /// That of the version that it describes.
    pub access: Access,
    /// The version that this listing describes: the latest, unless another was asked for.
    #[serde(flatten)]
    pub version: Version,
}

/// The facts that the registry computed about one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Version {
    #[serde(rename = "version")]
    pub number: u32,
    /// `null` for a caller who may not download it, who could confirm a guess at its files by it.
    pub digest: Option<Digest>,
    /// RFC 3339, in UTC.
    pub published_at: String,
    /// Of the package, in bytes. Without `digest`, this and `tokens` are rounded up.
    pub size: u64,
    pub tokens: TokenEstimate,
    pub instructions_only: bool,
    pub hosts: BTreeMap<HostId, Verdict>,
    /// Why the publisher withdrew it. A yanked version is never the latest, but pins still fetch it.
    #[serde(default)]
    pub yanked: Option<String>,
    /// Whether it is yanked as harmful, so that not even a pin fetches it.
    #[serde(default)]
    pub blocked: bool,
}

impl Version {
    /// Leaves what may be told to someone who may not download it.
    pub fn conceal(&mut self) {
        self.digest = None;
        self.size = roughly(self.size.div_ceil(1024)) * 1024;
        let TokenEstimate { description, body, resources, .. } = &mut self.tokens;
        for estimate in [description, body, resources] {
            *estimate = (roughly(estimate.div_ceil(100).into()) * 100) as u32;
        }
    }
}

/// Rounds up to one digit and zeros.
fn roughly(number: u64) -> u64 {
    number.next_multiple_of(10_u64.pow(number.checked_ilog10().unwrap_or(0)))
}

/// A listing with all of its versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListingDetail {
    #[serde(flatten)]
    pub listing: Listing,
    /// Newest first, without deleted ones.
    pub versions: Vec<Version>,
    /// Whether `description` is a store description.
    #[serde(default)]
    pub has_store_description: bool,
    /// Whether the caller may have the package of the version that the listing describes.
    #[serde(default)]
    pub readable: bool,
    /// The numbers of all the versions whose packages the caller may have, newest first.
    #[serde(default)]
    pub readable_versions: Vec<u32>,
    /// The caller's role in the publisher. The operator is an owner of all.
    #[serde(default)]
    pub role: Option<Role>,
}

/// One page of a catalog or a search.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListingPage {
    pub skills: Vec<Listing>,
    /// Pass it as `cursor` for the next page. `None` on the last one.
    pub next_cursor: Option<String>,
}
