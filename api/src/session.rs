//! The current caller, and browser sessions.

use serde::{Deserialize, Serialize};

use crate::{Access, Membership, Scope};

/// A signed-in caller.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Viewer {
    pub name: String,
    /// The operator may do anything, and publish under any publisher name.
    pub operator: bool,
    /// The publishers that this caller may publish as.
    pub publishers: Vec<String>,
    /// Every publisher that this caller belongs to.
    pub memberships: Vec<Membership>,
    /// What the token or session of this request allows.
    pub scopes: Vec<Scope>,
    /// Whether the registry's settings let this caller make publishers.
    #[serde(default)]
    pub makes_publishers: bool,
    /// The widest level that the registry's settings let this caller give a skill.
    #[serde(default)]
    pub widest_access: Access,
}

/// A request to exchange a token for a session cookie.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SignIn {
    pub token: String,
}

/// A browser that is signed in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Session {
    pub id: u64,
    /// A summary of the user agent, such as "Firefox on Linux". It may be empty.
    pub browser: String,
    /// The name of the token that started the session, if it is one of the account's tokens.
    pub token: Option<String>,
    pub created_at: String,
    pub expires_at: String,
    /// Whether this is the session that made the request.
    pub current: bool,
}

/// How many things of one kind wait for the viewer's answer in one publisher.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Waiting {
    pub publisher: String,
    /// `request` or `review`.
    pub kind: String,
    pub count: u64,
}
