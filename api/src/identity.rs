//! Identity providers, and people's identities at them.

use serde::{Deserialize, Serialize};

/// A provider that people can sign in with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IdentityProvider {
    /// A browser signs in at `/sign-in/ID`.
    pub id: String,
    pub name: String,
    pub issuer: String,
}

/// An account's identity at a provider.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Identity {
    pub id: u64,
    pub issuer: String,
    /// The person's e-mail address or user name there.
    pub label: String,
    pub created_at: String,
    /// When the provider last confirmed the person. `null` if it has stopped, which suspends the
    /// account.
    pub confirmed_at: Option<String>,
}

/// Someone whom a provider has vouched for, and whose identity no account has yet.
pub struct Newcomer {
    pub provider: String,
    pub label: String,
    pub suggested_name: String,
    /// Whether they may make an account. They may always link the identity to one that they have.
    pub may_join: bool,
}
