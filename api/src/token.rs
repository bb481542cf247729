//! Tokens.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::form;

/// What a token may be used for. It never allows more than its account may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// See private listings, fetch packages, and ask for access.
    Read,
    /// Publish and yank versions, and change a skill's settings.
    Publish,
    /// Delete, grant, invite, manage members and tokens, and read the audit log.
    Manage,
}

impl Scope {
    pub const ALL: &[Self] = &[Self::Read, Self::Publish, Self::Manage];

    /// Its name in JSON and in forms.
    pub fn id(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Publish => "publish",
            Self::Manage => "manage",
        }
    }

    /// As OAuth writes a list of scopes.
    pub fn joined(scopes: &[Self]) -> String {
        Vec::from_iter(scopes.iter().map(|scope| scope.id())).join(" ")
    }
}

/// A token, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Token {
    pub id: u64,
    pub name: String,
    pub scopes: Vec<Scope>,
    pub created_at: String,
    /// `null` if it never expires.
    pub expires_at: Option<String>,
    /// Accurate to a minute. `null` if the token has never been used.
    pub last_used_at: Option<String>,
    /// What would be revoked along with the token.
    #[serde(default)]
    pub ends: Dependents,
}

/// Everything that was created with a token, directly or through other tokens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Dependents {
    pub sessions: u32,
    /// The tokens' names.
    pub tokens: Vec<String>,
    /// The names of the agents whose tokens would be revoked.
    pub agents: Vec<String>,
    pub invitations: u32,
    /// How many MCP clients would be disconnected.
    #[serde(default)]
    pub connections: u32,
}

impl Dependents {
    /// A description of each dependent, except the sessions.
    pub fn made(&self) -> Vec<String> {
        let tokens = self.tokens.iter().map(|name| format!("the token “{name}”"));
        let agents = self.agents.iter().map(|name| format!("the token of the agent {name}"));
        let links = match self.invitations {
            0 => None,
            1 => Some("1 unused link".into()),
            links => Some(format!("{links} unused links")),
        };
        let connections = match self.connections {
            0 => None,
            1 => Some("the connection of 1 MCP client".into()),
            clients => Some(format!("the connections of {clients} MCP clients")),
        };
        tokens.chain(agents).chain(links).chain(connections).collect()
    }
}

/// The options for revoking a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Revocation {
    /// Keep the tokens, agents and invitations that were created with the token. Its sessions
    /// always end.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub keep: bool,
    /// Revoke the token even if that locks the account out until the operator recovers it.
    #[serde(deserialize_with = "form::flag", skip_serializing_if = "Not::not")]
    pub lock_out: bool,
}

/// A request to create a token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    /// A name that says what the token is for.
    pub name: String,
    /// At least one scope, and only scopes that the caller has.
    pub scopes: Vec<Scope>,
    /// Seconds until it expires. It never outlives the caller's own token.
    #[serde(default, deserialize_with = "form::scalar")]
    pub expires_in: Option<u32>,
}

/// A new token, with its secret.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IssuedToken {
    #[serde(flatten)]
    pub details: Token,
    /// The secret. The registry keeps only its hash, and never shows it again.
    pub token: String,
}
