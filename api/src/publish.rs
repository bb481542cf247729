//! Publishing, and what a publisher may change afterwards.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, Report, SkillName};

use crate::{Access, Binding, Listing, VersionOrigin, VersionSource, form};

/// The query parameters of an upload.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PublishOptions {
    /// Publish a new version if the skill already exists.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub replace: bool,
    /// If omitted, an existing skill keeps its level, and a new one gets `default_access`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// The level for a new skill. If omitted, the publisher's default applies, or else `private`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub default_access: Option<Access>,
    /// Shown in the store in place of the skill's own description. Empty text removes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store_description: Option<String>,
    /// What has changed, for those who may download the new version.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Respond as for a real upload, but with 200 instead of 201, and store nothing.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub dry_run: bool,
    /// Publish even if the skill contains a credential. The audit log records this.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_credentials: bool,
    /// Publish even if the package is identical to a yanked or deleted version, or to a rejected
    /// upload.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_withdrawn: bool,
    /// The git repository that the skill mirrors, without credentials. It needs `origin_commit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_repository: Option<String>,
    /// The branch or tag in that repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_ref: Option<String>,
    /// The skill's folder in that repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_path: Option<String>,
    /// The commit's full ID.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_commit: Option<String>,
    /// The remote of the git checkout that the upload is from, without credentials. A CI job's
    /// token overrides this and `source_commit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_repository: Option<String>,
    /// The full ID of the commit that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_commit: Option<String>,
    /// The skill's folder in that checkout, which is empty for its root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_path: Option<String>,
    /// Whether the upload differs from that folder of that commit.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub source_modified: bool,
}

impl PublishOptions {
    pub fn with_source(self, source: Option<VersionSource>) -> Self {
        let VersionSource { repository, commit, path, modified, .. } = source.unwrap_or_default();
        Self {
            source_repository: repository,
            source_commit: commit,
            source_path: path,
            source_modified: modified,
            ..self
        }
    }

    pub fn with_origin(self, origin: Option<VersionOrigin>) -> Self {
        let Some(VersionOrigin { repository, reference, path, commit }) = origin else {
            return self;
        };
        Self {
            origin_repository: Some(repository),
            origin_ref: reference,
            origin_path: Some(path),
            origin_commit: Some(commit),
            ..self
        }
    }
}

/// The response to an upload: 201 for a new version, 202 if it waits for review, or 200 if it is
/// identical to the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Published {
    pub publisher: String,
    pub name: SkillName,
    /// `null` if the upload waits for review.
    pub version: Option<u32>,
    pub digest: Digest,
    /// The skill's level or, if the upload waits, the level that approving it gives.
    pub access: Access,
    /// Whether this upload created the version or, in a dry run, would have.
    pub created: bool,
    /// Whether it waits for review or, in a dry run, would.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub waiting: bool,
    /// The ID of that review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<u64>,
    /// In a dry run: exactly what the store would show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<Listing>,
    /// In a dry run: the registry's report on the skill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
}

/// Packages that are about to be uploaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Candidates {
    /// At most 500.
    pub digests: Vec<Digest>,
}

impl Candidates {
    pub const MOST: usize = 500;
}

/// The candidates whose upload would change nothing, unless it set `access` to another level or set
/// `store_description`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Unchanged {
    pub skills: Vec<Published>,
}

/// A skill's settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SkillSettings {
    pub access: Access,
    pub store_description: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// The latest version's own description.
    pub description: String,
    /// Earlier versions that still have a narrower level than `access`, newest first.
    #[serde(default)]
    pub held_back: Vec<u32>,
    /// Omitted until a version that names a repository binds the skill, or an owner sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<Binding>,
}

/// Changes to a skill's settings. Omitted fields are unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SkillUpdate {
    /// Narrowing applies to every version. Widening applies only to the latest and later versions.
    #[serde(deserialize_with = "form::optional")]
    pub access: Option<Access>,
    /// Earlier versions that also get the skill's level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<u32>,
    /// Empty text removes it.
    pub store_description: Option<String>,
    /// Replaces all of its tags.
    #[serde(deserialize_with = "form::list", skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
}

/// A request to yank a version, so that it is no longer the latest and cannot be newly installed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Yank {
    /// Shown to whoever can see the listing.
    pub reason: String,
    /// For a harmful version: nobody can fetch it, and no agent loads it, until the yank is undone.
    #[serde(default, deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub block: bool,
}
