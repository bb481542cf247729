//! Access requests and grants.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::form;

/// Who receives a grant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Grantee {
    /// One account.
    Account(String),
    /// Every current member of this publisher.
    Publisher(String),
}

impl Grantee {
    /// Parses `ada` as an account and `@acme` as a publisher, matching how they are displayed.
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

/// A right to download a skill's packages.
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

/// A request to create a grant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewGrant {
    pub to: Grantee,
    /// Only this version.
    #[serde(default, deserialize_with = "form::scalar")]
    pub version: Option<u32>,
}

/// The response to revoking a grant or removing a member, when they still have other access.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StillAllowed {
    pub through: Vec<OtherAccess>,
}

/// Another way in which someone has access to a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OtherAccess {
    /// Another grant: to the same account, to one of its publishers, or to one of the publisher's
    /// members.
    Grant,
    Membership,
    Open,
}

impl OtherAccess {
    /// Text to put after "They still have access, since".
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
    /// The account that asked.
    pub account: String,
    pub message: String,
    pub status: RequestStatus,
    pub created_at: String,
    pub decided_at: Option<String>,
}

/// The state of an access request, given what its account can read now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RequestStatus {
    Pending,
    /// The account can read the skill, through a grant or because it has been opened.
    Granted,
    Declined,
    /// The request was granted, and the account can no longer read any version.
    Revoked,
}

/// A new access request. If the caller already has one pending, this replaces its message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NewAccessRequest {
    /// For the publisher: who you are, and what you want the skill for.
    pub message: String,
}

/// The options for granting a request.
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
    /// Only requests for the skill of this name.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Only requests in this state.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub status: Option<RequestStatus>,
    #[serde(flatten)]
    pub page: crate::PageQuery,
}
