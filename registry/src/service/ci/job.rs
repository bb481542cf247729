//! The claims of GitHub Actions and GitLab CI, in one form.

use serde_json::Value;
use skillpin_api::CiJob;

use crate::settings::{CiSystem, Forge};

pub struct Job {
    pub facts: CiJob,
    /// The number of the repository's owner, which a new holder of that name would not have.
    pub owner_number: String,
    pub environment: Option<String>,
    /// What started it, such as `push`.
    pub event: String,
}

impl Job {
    /// `None` if a claim is missing.
    pub fn from_claims(system: &CiSystem, claims: &Value) -> Option<Self> {
        let text = |name: &str| match &claims[name] {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        let [path, owner, event, git_ref, workflow, run] = match system.kind {
            Forge::GitHub => {
                ["repository", "repository_owner_id", "event_name", "ref", "workflow_ref", "run_id"]
            }
            Forge::GitLab => [
                "project_path",
                "namespace_id",
                "pipeline_source",
                "ref_path",
                "ci_config_ref_uri",
                "job_id",
            ],
        }
        .map(text);
        let repository = format!("{}/{}", system.url, path.as_ref()?);
        let (own_files, runs) = match system.kind {
            Forge::GitHub => (format!("{}/", path?), "actions/runs"),
            Forge::GitLab => (format!("{}//", repository.split_once("://")?.1), "-/jobs"),
        };
        // A workflow from another repository gets no path, so it matches no identity that names one.
        let workflow = workflow.unwrap_or_default();
        let workflow = workflow.strip_prefix(&own_files).and_then(without_ref).unwrap_or_default();
        Some(Self {
            facts: CiJob {
                commit: text("sha")?,
                git_ref,
                workflow: workflow.into(),
                run_url: run.map(|run| format!("{repository}/{runs}/{run}")),
                repository,
            },
            owner_number: owner?,
            environment: text("environment"),
            event: event?,
        })
    }

    /// These run with the repository's own rights, on the word of someone outside it.
    pub fn is_started_from_outside(&self) -> bool {
        matches!(self.event.as_str(), "pull_request_target" | "workflow_run")
    }

    /// Whether it runs a change that has not been merged.
    pub fn is_for_a_proposal(&self) -> bool {
        ["pull_request", "merge_", "external_pull_request"]
            .iter()
            .any(|it| self.event.starts_with(it))
    }
}

/// The file of `FILE@REF`. Either may hold an `@`, and `a.yml@b.yml` must not pass for `a.yml`.
fn without_ref(workflow: &str) -> Option<&str> {
    workflow.split_once("@refs/").or_else(|| workflow.rsplit_once('@')).map(|(file, _)| file)
}
