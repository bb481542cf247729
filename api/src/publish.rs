//! Publishing, and what a publisher may change afterwards.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, Report, SkillName};

use crate::{Access, Listing, form};

/// The query of an upload.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PublishOptions {
    /// Make a new version if the name is taken.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub replace: bool,
    /// Without it, an existing skill stays as it is, and a new one gets `default_access`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// For a new skill only. Without it, the publisher's default: `private`, unless it has set one.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub default_access: Option<Access>,
    /// Shown in the store in place of the skill's own description. Empty text removes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store_description: Option<String>,
    /// Answer as an upload would be answered, but with 200 for 201, and store nothing.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub dry_run: bool,
    /// Publish even what is surely a credential. The audit log records that.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_credentials: bool,
    /// Publish even the bytes of a version that was yanked or deleted.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub allow_withdrawn: bool,
}

/// The reply to an upload: 201 for a new version, 200 when it equals the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Published {
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    pub digest: Digest,
    pub access: Access,
    /// Whether this upload made the version or, in a dry run, would.
    pub created: bool,
    /// In a dry run: exactly what the store would show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<Listing>,
    /// In a dry run: the report that the registry judged it by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
}

/// What a publisher has chosen for a skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SkillSettings {
    pub access: Access,
    pub store_description: Option<String>,
    /// The latest version's own description.
    pub description: String,
    /// The versions that have stayed at a narrower level than `access`, newest first.
    #[serde(default)]
    pub held_back: Vec<u32>,
}

/// Changes to a skill's settings. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SkillUpdate {
    /// A narrower level holds for every version, and a wider one from the latest version on.
    #[serde(deserialize_with = "form::optional")]
    pub access: Option<Access>,
    /// Earlier versions that get the skill's level too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<u32>,
    /// Empty text removes it.
    pub store_description: Option<String>,
}

/// Takes a version out of "latest" and of new installs.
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
