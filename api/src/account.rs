//! Accounts, and the ways into one.

use serde::{Deserialize, Serialize};

use crate::{Membership, Role, form};

/// A person, or a program that acts alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Account {
    pub name: String,
    pub created_at: String,
    /// `null` unless the operator has disabled it.
    #[serde(default)]
    pub disabled_at: Option<String>,
}

/// What the operator may change about an account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AccountUpdate {
    /// Disabling ends its tokens, sessions, links and agents' tokens, and enabling brings none back.
    #[serde(deserialize_with = "form::flag")]
    pub disabled: bool,
}

/// A one-time link to make. With neither `publisher` nor `account`, it gives a plain account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NewInvitation {
    /// Whoever uses the link joins this publisher.
    #[serde(deserialize_with = "form::optional")]
    pub publisher: Option<String>,
    /// Their role in it; `reader` by default.
    #[serde(deserialize_with = "form::optional")]
    pub role: Option<Role>,
    /// The link signs in to this existing account. Only the operator may make such a link.
    #[serde(deserialize_with = "form::optional")]
    pub account: Option<String>,
    /// Seconds until it expires: 7 days by default, 30 at most, and never past the caller's token.
    #[serde(deserialize_with = "form::scalar")]
    pub expires_in: Option<u32>,
}

/// A link that has not been used, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Invitation {
    pub id: u64,
    pub publisher: Option<String>,
    pub role: Option<Role>,
    /// The account that it recovers.
    pub account: Option<String>,
    pub invited_by: String,
    pub created_at: String,
    pub expires_at: String,
}

/// Which links to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct InvitationQuery {
    /// This publisher's. Without it, those that belong to no publisher.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(flatten)]
    pub page: crate::PageQuery,
}

/// A link that has just been made. It holds a secret, so it cannot be printed.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct InvitationLink {
    #[serde(flatten)]
    pub details: Invitation,
    /// `/join/SECRET` on this registry. It is never shown again.
    pub url: String,
}

/// Uses an invitation, or signs up where that is open. It holds a secret, so it cannot be printed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Join {
    /// The link, or the secret at its end.
    #[serde(deserialize_with = "form::optional")]
    pub invitation: Option<String>,
    /// The name of a new account. Leave it out to join as the signed-in caller, or to recover one.
    #[serde(deserialize_with = "form::optional")]
    pub name: Option<String>,
}

/// The outcome of a [`Join`]. It holds a secret, so it cannot be printed.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Joined {
    pub account: String,
    pub membership: Option<Membership>,
    /// A token with every scope for a new or recovered account, shown this once.
    pub token: Option<String>,
}
