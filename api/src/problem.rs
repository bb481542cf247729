//! The body of every error.

use serde::{Deserialize, Serialize};
use skillpin_core::Report;

/// An `application/problem+json` reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    /// A stable identifier, such as `name_taken`, `invalid_skill` or `unauthorized`.
    pub code: String,
    pub status: u16,
    /// The kind of error, in a few words.
    pub title: String,
    /// What is wrong in this case, and what to do.
    pub detail: String,
    /// With `invalid_skill`: what the check found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
}
