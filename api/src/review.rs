//! Uploads that wait until a second person approves them.

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, Risks, SkillName, SkillReport};

use crate::{Access, FileDiff, PageQuery, Rename, VersionOrigin, VersionSource, form};

/// An upload to a publisher that requires review. It becomes a version when it is approved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Review {
    pub id: u64,
    pub publisher: String,
    pub name: SkillName,
    pub digest: Digest,
    /// The package's size in bytes.
    pub size: u64,
    pub status: ReviewStatus,
    /// The account that uploaded it.
    pub author: String,
    pub created_at: String,
    /// The level that approving it gives the skill. `null` if the level stays.
    pub access: Option<Access>,
    /// The store description that approving it sets. Empty text removes it, and `null` keeps it.
    pub store_description: Option<String>,
    /// What its author says has changed.
    #[serde(default)]
    pub note: Option<String>,
    /// Whether its author let a credential in it pass.
    pub allow_credentials: bool,
    /// Once it is approved, the version has this and `source` instead.
    pub origin: Option<VersionOrigin>,
    pub source: Option<VersionSource>,
    pub decided_by: Option<String>,
    pub decided_at: Option<String>,
    /// Why it was rejected.
    pub reason: Option<String>,
    /// The version that it became.
    pub version: Option<u32>,
    /// Whether the caller has uploaded this digest, and so cannot approve it.
    pub own: bool,
}

/// What has become of an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ReviewStatus {
    Waiting,
    Approved,
    Rejected,
    Withdrawn,
    /// A later upload of the skill has taken its place.
    Replaced,
}

impl ReviewStatus {
    /// Its name in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
            Self::Withdrawn => "withdrawn",
            Self::Replaced => "replaced",
        }
    }
}

/// Which reviews to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ReviewQuery {
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub status: Option<ReviewStatus>,
    #[serde(flatten)]
    pub page: PageQuery,
}

/// What a waiting upload would change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReviewChanges {
    /// The latest version, which it is compared with. `null` if there is none.
    pub from: Option<u32>,
    /// The capabilities and review findings that it has and `from` lacks.
    pub risks: Risks,
    pub files: Vec<FileDiff>,
    /// The removed and added files that are one file under two names.
    #[serde(default)]
    pub renames: Vec<Rename>,
    /// All of its capabilities and findings.
    pub report: SkillReport,
}

/// Which of a waiting upload's files to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ReviewChangesQuery {
    /// Only this file. Use it for a file that was omitted as `no_room`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// A request to publish a waiting upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReviewApproval {
    /// The digest that the reviewer has read. Any other upload is refused.
    pub digest: Digest,
}

/// A request to turn down a waiting upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rejection {
    /// Shown to those who may publish the skill.
    pub reason: String,
}
