//! Publishing, and what a publisher may change afterwards.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, Report, SkillName};

use crate::{Access, Listing, VersionOrigin, form};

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
    /// Respond as for a real upload, but with 200 instead of 201, and store nothing.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub dry_run: bool,
    /// Publish even if the skill contains a credential. The audit log records this.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_credentials: bool,
    /// Publish even if the package is identical to a yanked or deleted version.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_withdrawn: bool,
    /// The git repository that the skill is from, without credentials. It needs `origin_commit`.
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
}

impl PublishOptions {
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

/// The response to an upload: 201 for a new version, or 200 if it is identical to the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Published {
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    pub digest: Digest,
    pub access: Access,
    /// Whether this upload created the version or, in a dry run, would have.
    pub created: bool,
    /// In a dry run: exactly what the store would show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<Listing>,
    /// In a dry run: the registry's report on the skill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
}

/// A skill's settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SkillSettings {
    pub access: Access,
    pub store_description: Option<String>,
    /// The latest version's own description.
    pub description: String,
    /// Earlier versions that still have a narrower level than `access`, newest first.
    #[serde(default)]
    pub held_back: Vec<u32>,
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
