//! The audit log.

use serde::{Deserialize, Serialize};

/// Something that someone did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AuditEvent {
    pub id: u64,
    pub at: String,
    /// The account that did it.
    pub actor: String,
    /// Stable, for programs: `version.publish`, `grant.revoke`, `token.create` and so on.
    pub action: String,
    /// What it was done to: `@acme/notes@3`, `@acme`, an account's name or a token's.
    pub subject: String,
    /// The rest, for people: a digest, a grantee, a reason. It may be empty.
    pub detail: String,
}
