//! Publishers and their members.

use serde::{Deserialize, Serialize};

use crate::{Access, form};

/// What a member may do. Each role may do all that the ones before it may.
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
    /// The caller's role in it. The operator is an owner of all.
    pub role: Option<Role>,
    /// Shown to members alone.
    pub storage: Option<Storage>,
    /// What its new skills get. Shown to members alone.
    #[serde(default)]
    pub default_access: Option<Access>,
}

/// What an owner may change about a publisher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PublisherSettings {
    /// What a new skill gets unless its upload says otherwise. No existing skill changes.
    pub default_access: Access,
}

/// The bytes of a publisher's versions, and how many it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Storage {
    pub used: u64,
    pub quota: u64,
}

/// A publisher to make. The caller becomes its owner.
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
    /// In bytes. Without it, the registry's default applies again.
    #[serde(deserialize_with = "form::scalar")]
    pub quota: Option<u64>,
}

/// An account's place in a publisher, as the account sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Membership {
    pub publisher: String,
    pub role: Role,
}

/// An account's place in a publisher, as the publisher sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Member {
    pub account: String,
    pub role: Role,
    pub joined_at: String,
}

/// A member's new role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MemberUpdate {
    pub role: Role,
}
