//! The audit log.

mod export;
mod sentences;

use serde::{Deserialize, Serialize};

pub use self::export::AuditFormat;
use crate::{PageQuery, form};

/// One entry in the audit log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The value that the event replaced. `null` if there was none, or it was not recorded.
    #[serde(default)]
    pub before: Option<String>,
    /// The value that the event set. `null` if there is none, or it was not recorded.
    #[serde(default)]
    pub after: Option<String>,
    /// The publisher whose log this is, or else the only one whose log has the event.
    #[serde(default)]
    pub publisher: Option<String>,
    /// The event in English, for people. Its wording may change.
    #[serde(default)]
    pub sentence: String,
}

/// Which events to return. Each filter that is given must match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct AuditQuery {
    /// The account that acted.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// An action such as `version.yank`, or a group of them such as `version`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// What was acted on. A publisher includes its skills, and a skill its versions.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The first day, as `2026-01-31` in UTC, or the first moment in RFC 3339.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// The last day, or the last moment.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// Return every matching event as a file, and not one page.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub export: Option<AuditFormat>,
    #[serde(flatten)]
    pub page: PageQuery,
}
