//! The audit log.

use serde::{Deserialize, Serialize};

/// One entry in the audit log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AuditEvent {
    pub id: u64,
    pub at: String,
    /// The account that acted.
    pub actor: String,
    /// A stable identifier, such as `version.publish`, `grant.revoke` or `token.create`.
    pub action: String,
    /// What was acted on: `@acme/notes@3`, `@acme`, an account's name or a token's name.
    pub subject: String,
    /// Free text, such as a digest, a grantee or a reason. It may be empty.
    pub detail: String,
}
