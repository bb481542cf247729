//! Accounts, invitations and sign-up.

use serde::{Deserialize, Serialize};

use crate::{Identity, Membership, Role, form};

/// The account of a person or a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Account {
    pub name: String,
    pub created_at: String,
    /// `null` unless the operator has disabled it.
    #[serde(default)]
    pub disabled_at: Option<String>,
    #[serde(default)]
    pub identities: Vec<Identity>,
}

/// What the operator may change about an account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AccountUpdate {
    /// Disabling revokes the account's tokens, sessions, invitations and agent tokens. Enabling
    /// does not restore them.
    #[serde(deserialize_with = "form::flag")]
    pub disabled: bool,
}

/// A request to create a one-time invitation link. Without `publisher` or `account`, the link only
/// creates an account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NewInvitation {
    /// Whoever uses the link joins this publisher.
    #[serde(deserialize_with = "form::optional")]
    pub publisher: Option<String>,
    /// Their role in the publisher; `reader` by default.
    #[serde(deserialize_with = "form::optional")]
    pub role: Option<Role>,
    /// Makes it a recovery link for this existing account. Only the operator may set this.
    #[serde(deserialize_with = "form::optional")]
    pub account: Option<String>,
    /// A note on whom it is for, which the list of unused links shows.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Seconds until it expires: 7 days by default, 30 at most, and never after the caller's token.
    #[serde(deserialize_with = "form::scalar")]
    pub expires_in: Option<u32>,
}

/// An unused invitation, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Invitation {
    pub id: u64,
    pub publisher: Option<String>,
    pub role: Option<Role>,
    /// The account that it recovers, if it is a recovery link.
    pub account: Option<String>,
    #[serde(default)]
    pub label: Option<String>,
    pub invited_by: String,
    pub created_at: String,
    pub expires_at: String,
}

/// Which invitations to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct InvitationQuery {
    /// List this publisher's invitations. Without it, list those that have no publisher.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(flatten)]
    pub page: crate::PageQuery,
}

/// A new invitation, with its secret link.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct InvitationLink {
    #[serde(flatten)]
    pub details: Invitation,
    /// `/join/SECRET` on this registry. It is never shown again.
    pub url: String,
}

/// A request to accept an invitation, or to sign up where sign-up is open.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Join {
    /// The link, or the secret at its end.
    #[serde(deserialize_with = "form::optional")]
    pub invitation: Option<String>,
    /// The name for a new account. Omit it to join as the signed-in caller, or to recover an
    /// account.
    #[serde(deserialize_with = "form::optional")]
    pub name: Option<String>,
}

/// The response to a request to join.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Joined {
    pub account: String,
    pub membership: Option<Membership>,
    /// For a new or recovered account: a token with every scope. It is never shown again.
    pub token: Option<String>,
}
