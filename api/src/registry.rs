//! Public information about the registry.

use serde::{Deserialize, Serialize};
use skillpin_core::HostId;

use crate::{CapabilityPolicy, IdentityProvider};

/// The registry's version and settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RegistryInfo {
    /// Skillpin's version.
    pub version: String,
    /// Whether anyone may create an account without an invitation.
    pub open_sign_up: bool,
    /// Whether anonymous callers can do nothing but sign in.
    #[serde(default)]
    pub require_sign_in: bool,
    #[serde(default)]
    pub providers: Vec<IdentityProvider>,
    /// A skill that any of these hosts rejects or damages cannot be published.
    pub required_hosts: Vec<HostId>,
    /// A skill with a capability that this forbids can be neither published nor fetched.
    #[serde(default)]
    pub capability_policy: CapabilityPolicy,
    /// Whether writes are refused because no operator token is configured.
    pub read_only: bool,
}
