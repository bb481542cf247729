//! `skillpin requests`.

use anyhow::{Result, bail};
use serde_json::json;
use skillpin_api::{AccessRequest, Approval, RequestQuery, RequestStatus};

use crate::client::Call;
use crate::commands::args::{PublisherArg, Remote, day, row_id};
use crate::system::exit::ExitStatus;
use crate::system::terminal::word;

pub const EXAMPLES: &str = "  \
  skillpin requests list                  Requests that wait for your answer
  skillpin requests grant 12              Grant one, for every version
  skillpin requests sent                  Your own requests";

/// List and answer access requests
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the pending requests for a publisher's skills
    List {
        #[command(flatten)]
        of: PublisherArg,
        /// Include requests that have been answered
        #[arg(long)]
        all: bool,
    },
    /// List your own requests, with their answers
    Sent,
    /// Grant a request
    Grant {
        /// The request's ID, from `requests list`
        #[arg(value_parser = row_id)]
        id: u64,
        /// Grant only this version
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Decline a request
    Decline {
        /// The request's ID, from `requests list`
        #[arg(value_parser = row_id)]
        id: u64,
    },
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client()?;
    let list = |call: Call| {
        let heads = ["ID", "SKILL", "FROM", "DATE", "STATUS", "MESSAGE"];
        remote.list(&client.items(&call, usize::MAX)?, heads, |it: &AccessRequest| {
            let (skill, date) = (format!("@{}/{}", it.publisher, it.name), day(&it.created_at));
            [
                it.id.to_string(),
                skill,
                it.account.clone(),
                date,
                word(it.status),
                it.message.clone(),
            ]
        })
    };
    let answer = |call: Call| {
        let it: AccessRequest = client.json(&call)?;
        let (status, from) = (word(it.status), &it.account);
        remote.done(
            &it,
            &format!("The request of {from} for @{}/{} is {status}.", it.publisher, it.name),
        )
    };
    match action {
        Action::List { of: PublisherArg { publisher }, all } => {
            if publisher.is_none() && client.me()?.publishers.is_empty() {
                bail!("name a publisher with --publisher; `skillpin requests sent` lists your own");
            }
            let publisher = client.publisher(publisher.as_deref())?;
            let status = (!all).then_some(RequestStatus::Pending);
            let query = RequestQuery { status, ..RequestQuery::default() };
            list(Call::api(&["publishers", &publisher, "requests"]).query(&query))
        }
        Action::Sent => list(Call::api(&["requests"])),
        Action::Grant { id, version } => {
            answer(Call::api(&["requests", &id.to_string(), "grant"]).post(&Approval { version }))
        }
        Action::Decline { id } => {
            answer(Call::api(&["requests", &id.to_string(), "decline"]).post(&json!({})))
        }
    }
}
