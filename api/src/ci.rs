//! CI jobs that sign in with their own identity, and no stored secret.

use serde::{Deserialize, Serialize};

use crate::{Role, form};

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

/// The CI jobs that may act for a publisher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CiIdentity {
    pub id: u64,
    pub name: String,
    pub role: Role,
    /// The repository's web address.
    pub repository: String,
    /// The number of the repository's owner. `null` until it is given, or the first job has run.
    pub owner_id: Option<String>,
    /// The path of the workflow's file. Here and in the next two fields, `null` means any.
    pub workflow: Option<String>,
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    pub environment: Option<String>,
    pub created_by: String,
    pub created_at: String,
    pub last_used_at: Option<String>,
}

impl CiIdentity {
    /// Which of the repository's jobs it covers, in words.
    pub fn jobs(&self) -> String {
        let mut words = self.workflow.clone().unwrap_or("any workflow".into());
        words.extend(self.git_ref.iter().map(|name| format!(" on {name}")));
        words.extend(self.environment.iter().map(|name| format!(" in the environment {name}")));
        words
    }
}

/// A request to create a CI identity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewCiIdentity {
    pub name: String,
    /// Its address at GitHub or GitLab, or GitHub's `OWNER/NAME`.
    pub repository: String,
    /// `publisher` by default, or `reader`.
    #[serde(default, deserialize_with = "form::optional")]
    pub role: Option<Role>,
    /// The workflow's file. A publisher at GitHub needs one, and at GitLab has `.gitlab-ci.yml`.
    #[serde(default, deserialize_with = "form::optional")]
    pub workflow: Option<String>,
    /// A branch, or a full ref. A `*` at its end stands for anything.
    #[serde(default, rename = "ref", deserialize_with = "form::optional")]
    pub git_ref: Option<String>,
    #[serde(default, deserialize_with = "form::optional")]
    pub environment: Option<String>,
    /// The number of the repository's owner. By default it is taken from the first job.
    #[serde(default, deserialize_with = "form::optional")]
    pub owner_id: Option<String>,
}

/// A request to trade a CI job's ID token for a token of the registry.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct JobToken {
    /// Its audience is the registry's origin, and it works once.
    pub token: String,
    /// Whose CI identity to use. Without it, the job publishes only to a publisher that has the name
    /// of the repository's owner.
    #[serde(default)]
    pub publisher: Option<String>,
}
