//! Publishers and their members.

use serde::{Deserialize, Serialize};

use crate::{Access, form};

/// A member's role. Each role includes the rights of the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Reads the publisher's skills.
    Reader,
    /// Also publishes, deletes, grants access and reads the audit log.
    Publisher,
    /// Also invites and removes members.
    Owner,
}

impl Role {
    pub const ALL: &[Self] = &[Self::Reader, Self::Publisher, Self::Owner];

    /// Its name in JSON and in forms.
    pub fn id(self) -> &'static str {
        match self {
            Self::Reader => "reader",
            Self::Publisher => "publisher",
            Self::Owner => "owner",
        }
    }
}

/// The `@name` that skills are published under.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Publisher {
    pub name: String,
    /// Anyone can read it.
    #[serde(default)]
    pub description: Option<String>,
    /// The caller's role in the publisher. The operator is an owner of every publisher.
    pub role: Option<Role>,
    /// Shown only to members.
    pub storage: Option<Storage>,
    /// The access level for new skills. Shown only to members.
    #[serde(default)]
    pub default_access: Option<Access>,
    /// Whether a new version waits for a second person's approval. Shown only to members.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub require_review: Option<bool>,
    /// Whether everyone who sees a listing sees its provenance. Shown only to members.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show_provenance: Option<bool>,
}

/// What an owner may change about a publisher. Omitted fields are unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PublisherSettings {
    /// Shown to anyone on its page. Empty text removes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The access level for a new skill whose upload sets none. Existing skills are unchanged.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub default_access: Option<Access>,
    /// Whether a new version waits for a second person's approval.
    #[serde(deserialize_with = "form::optional_flag", skip_serializing_if = "Option::is_none")]
    pub require_review: Option<bool>,
    /// Whether everyone who sees a listing sees its provenance, even without its package.
    #[serde(deserialize_with = "form::optional_flag", skip_serializing_if = "Option::is_none")]
    pub show_provenance: Option<bool>,
}

/// A publisher's storage use and quota, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Storage {
    pub used: u64,
    pub quota: u64,
}

/// A request to create a publisher. The caller becomes its owner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewPublisher {
    pub name: String,
}

/// What the operator may change about a publisher.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PublisherUpdate {
    /// In bytes. If omitted, the quota is reset to the registry's default.
    #[serde(deserialize_with = "form::scalar")]
    pub quota: Option<u64>,
}

/// A publisher that an account belongs to, and its role there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Membership {
    pub publisher: String,
    pub role: Role,
}

/// An account that belongs to a publisher, and its role there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Member {
    pub account: String,
    pub role: Role,
    /// The role that their groups at an identity provider give them, which `role` is never below.
    #[serde(default)]
    pub group_role: Option<Role>,
    pub joined_at: String,
}

/// A member's new role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MemberUpdate {
    pub role: Role,
}
