//! Asking for a skill, and being given it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::form;

/// Whom a grant is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Grantee {
    /// One account.
    Account(String),
    /// Whoever is a member of this publisher at the time.
    Publisher(String),
}

impl Grantee {
    /// Reads `ada` as an account and `@acme` as a publisher, which is how they are displayed.
    pub fn parse(text: &str) -> Self {
        let text = text.trim().to_ascii_lowercase();
        match text.strip_prefix('@') {
            Some(publisher) => Self::Publisher(publisher.into()),
            None => Self::Account(text),
        }
    }
}

impl fmt::Display for Grantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Account(name) => f.write_str(name),
            Self::Publisher(name) => write!(f, "@{name}"),
        }
    }
}

/// A right to a skill's packages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Grant {
    pub id: u64,
    pub to: Grantee,
    /// `null` for every version, later ones included.
    pub version: Option<u32>,
    pub granted_by: String,
    pub created_at: String,
}

/// A grant to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewGrant {
    pub to: Grantee,
    /// Only this version.
    #[serde(default, deserialize_with = "form::scalar")]
    pub version: Option<u32>,
}

/// The reply to revoking a grant or removing a member, if they have access all the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StillAllowed {
    pub through: Vec<OtherAccess>,
}

/// What gives access besides a grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OtherAccess {
    /// Another grant: to the holder, to a publisher that they belong to, or to one of their members.
    Grant,
    Membership,
    Open,
}

impl OtherAccess {
    /// It goes on from "They still have access, since".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Grant => "another grant covers them",
            Self::Membership => "they belong to its publisher",
            Self::Open => "the skill is open",
        }
    }
}

/// Someone's request for a grant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AccessRequest {
    pub id: u64,
    /// The skill's publisher.
    pub publisher: String,
    /// The skill's name.
    pub name: String,
    /// Who asked.
    pub account: String,
    pub message: String,
    pub status: RequestStatus,
    pub created_at: String,
    pub decided_at: Option<String>,
}

/// What has become of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RequestStatus {
    Pending,
    Granted,
    Declined,
    /// It was granted, and the grant has been taken back.
    Revoked,
}

/// A request to make. While one is pending, another replaces its message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NewAccessRequest {
    /// For the publisher: who you are, and what you want the skill for.
    pub message: String,
}

/// How to grant a request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Approval {
    /// Only this version.
    #[serde(deserialize_with = "form::scalar")]
    pub version: Option<u32>,
}

/// Which requests to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RequestQuery {
    /// Only those for the skill of this name.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Only those in this state.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub status: Option<RequestStatus>,
    #[serde(flatten)]
    pub page: crate::PageQuery,
}
