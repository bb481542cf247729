//! `skillpin sessions`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::Session;

use crate::client::Call;
use crate::commands::args::{Remote, day, row_id};
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin sessions list
  skillpin sessions end 12";

/// List and end your browser sessions
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List your sessions
    List,
    /// Sign one browser out
    End {
        /// The session's ID, from `sessions list`
        #[arg(value_parser = row_id)]
        id: u64,
    },
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client()?;
    match action {
        Action::List => {
            let sessions = client.items(&Call::api(&["sessions"]), usize::MAX)?;
            remote.list(&sessions, ["ID", "BROWSER", "TOKEN", "SINCE"], |it: &Session| {
                let token = it.token.clone().unwrap_or_default();
                [it.id.to_string(), it.browser.clone(), token, day(&it.created_at)]
            })
        }
        Action::End { id } => {
            client.bytes(&Call::api(&["sessions", &id.to_string()]).delete())?;
            remote.done(&json!({ "ended": id }), &format!("Ended session {id}."))
        }
    }
}
