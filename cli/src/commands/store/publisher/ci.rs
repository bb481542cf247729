//! `skillpin publisher ci`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::{CiIdentity, NewCiIdentity, Role};

use super::Named;
use crate::client::Client;
use crate::commands::args::{Remote, day};
use crate::system::exit::ExitStatus;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Let a repository's jobs publish, or only read
    Add {
        #[command(flatten)]
        of: Named,
        /// A name for the identity, which versions and logs show
        name: String,
        /// The repository's address at GitHub or GitLab, or GitHub's OWNER/NAME
        #[arg(long, value_name = "ADDRESS")]
        repository: String,
        /// The workflow's file; needed to publish from GitHub [default at GitLab: .gitlab-ci.yml]
        #[arg(long, value_name = "FILE")]
        workflow: Option<String>,
        /// Only jobs on this branch, or on a ref such as 'refs/tags/v*'
        #[arg(long = "ref", value_name = "REF")]
        git_ref: Option<String>,
        /// Only jobs in this environment
        #[arg(long, value_name = "NAME")]
        environment: Option<String>,
        /// The number of the repository's owner [default: that in the first job]
        #[arg(long, value_name = "NUMBER")]
        owner_id: Option<String>,
        /// Let the jobs read the publisher's skills, and not publish
        #[arg(long)]
        read_only: bool,
    },
    /// List a publisher's CI identities
    List(Named),
    /// Remove a CI identity, and end its jobs' tokens
    Remove {
        #[command(flatten)]
        of: Named,
        /// The identity's name
        name: String,
    },
}

pub fn run(action: Action, remote: &Remote, client: &Client) -> Result<ExitStatus> {
    match action {
        Action::Add {
            of,
            name,
            repository,
            workflow,
            git_ref,
            environment,
            owner_id,
            read_only,
        } => {
            let role = read_only.then_some(Role::Reader);
            let wanted =
                NewCiIdentity { name, repository, role, workflow, git_ref, environment, owner_id };
            let made: CiIdentity = client.json(&of.call(&["ci"]).post(&wanted))?;
            let verb = if read_only { "read the skills of" } else { "publish to" };
            let (jobs, publisher) = (made.jobs(), &of.publisher);
            let sentence = format!("In {}, {jobs} may now {verb} @{publisher}.", made.repository);
            remote.done(&made, &sentence)
        }
        Action::List(of) => {
            let identities = client.items(&of.call(&["ci"]), usize::MAX)?;
            let heads = ["NAME", "ROLE", "REPOSITORY", "JOBS", "LAST USED"];
            remote.list(&identities, heads, |it: &CiIdentity| {
                let used = it.last_used_at.as_deref().map_or("never".into(), day);
                [it.name.clone(), it.role.id().into(), it.repository.clone(), it.jobs(), used]
            })
        }
        Action::Remove { of, name } => {
            client.bytes(&of.call(&["ci", &name]).delete())?;
            remote.done(&json!({ "removed": name }), &format!("Removed the CI identity {name}."))
        }
    }
}
