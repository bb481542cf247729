//! The registry itself.

use serde::{Deserialize, Serialize};
use skillpin_core::HostId;

/// How the operator has set the registry up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RegistryInfo {
    /// Of Skillpin.
    pub version: String,
    /// Whether anyone may make an account without an invitation.
    pub open_sign_up: bool,
    /// A skill that any of these hosts rejects or damages cannot be published.
    pub required_hosts: Vec<HostId>,
    /// Whether writes are refused, because no operator's token is set.
    pub read_only: bool,
}
