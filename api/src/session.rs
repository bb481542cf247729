//! Who is asking.

use serde::{Deserialize, Serialize};

use crate::{Membership, Scope};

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
}

/// Exchanges a token for a session cookie. It holds a secret, so it cannot be printed.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SignIn {
    pub token: String,
}
