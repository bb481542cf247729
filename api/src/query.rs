//! Browsing and searching the catalog.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use skillpin_core::HostId;

use crate::form;

/// Which listings to return, and in what order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ListingQuery {
    /// Search words, to find in the name, publisher or description.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub q: Option<String>,
    /// Only this publisher's skills.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    /// Only skills with this tag.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// Only skills that this host loads undamaged.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub host: Option<HostId>,
    /// Only skills that hold nothing but `SKILL.md` and `references/*.md`.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub instructions_only: bool,
    /// Only the caller's own skills, or those shared with them.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub shelf: Option<Shelf>,
    /// Defaults to `relevance` if there is a `q`, and otherwise to `newest`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub sort: Option<Sort>,
    /// The previous page's `next_cursor`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// For the site's "Previous page": the cursors that led here, between commas.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub trail: Option<String>,
    /// The page size: 24 by default, and 100 at most.
    #[serde(deserialize_with = "form::scalar", skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
}

/// The order of listings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    /// An exact name first, and then by how many of the words match, how rare they are, and where.
    Relevance,
    /// By the date of the latest version.
    Newest,
    /// The most fetched first. Each account, agent and CI identity counts once for a version.
    Use,
    /// By the skill's name.
    Name,
}

/// A filter on the caller's relation to a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Shelf {
    /// The skills of the publishers that the caller belongs to.
    Mine,
    /// The skills that the caller has a grant for.
    Shared,
}
