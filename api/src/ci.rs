//! CI jobs that sign in with their own identity, and no stored secret.

use serde::{Deserialize, Serialize};

/// What a CI system has signed about one job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CiJob {
    /// The repository's web address, such as `https://github.com/acme/skills`.
    pub repository: String,
    /// The commit's full ID.
    pub commit: String,
    /// Such as `refs/heads/main`.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    /// The path of the workflow's file in the repository.
    pub workflow: String,
    /// The page of the run.
    pub run_url: Option<String>,
}
