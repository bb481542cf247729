//! `skillpin accounts`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::{Account, AccountUpdate, Identity};

use crate::client::Call;
use crate::commands::args::{Remote, day, row_id};
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin accounts list
  skillpin accounts disable ada";

/// List, disable and enable accounts
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the accounts
    List,
    /// Block an account, and revoke its tokens, sessions, invitations and agent tokens
    Disable {
        /// The account's name
        account: String,
    },
    /// Unblock an account, so that a recovery link can sign in to it
    Enable {
        /// The account's name
        account: String,
    },
    /// Unlink an identity from its account; if it has lapsed, the account's tokens end too
    Unlink {
        /// The identity's number, from the list
        #[arg(value_parser = row_id)]
        id: u64,
    },
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client()?;
    if let Action::Unlink { id } = action {
        client.bytes(&Call::api(&["identities", &id.to_string()]).delete())?;
        return remote.done(&json!({ "unlinked": id }), "Unlinked the identity.");
    }
    let (Action::Disable { account } | Action::Enable { account }) = &action else {
        let accounts = client.items(&Call::api(&["accounts"]), usize::MAX)?;
        return remote.list(
            &accounts,
            ["NAME", "JOINED", "DISABLED", "IDENTITIES"],
            |it: &Account| {
                let disabled = it.disabled_at.as_deref().map(day).unwrap_or_default();
                let identities: Vec<_> = it.identities.iter().map(describe).collect();
                [it.name.clone(), day(&it.created_at), disabled, identities.join(", ")]
            },
        );
    };
    let disabled = matches!(action, Action::Disable { .. });
    let call = Call::api(&["accounts", account]).patch(&AccountUpdate { disabled });
    let account: Account = client.json(&call.idempotent())?;
    let name = &account.name;
    let sentence = match disabled {
        true => format!(
            "Disabled {name}. All that it held has ended, but not its publishers' agents, CI identities and webhooks."
        ),
        false => {
            format!("Enabled {name}. `skillpin invitations create --recover {name}` lets them in.")
        }
    };
    remote.done(&account, &sentence)
}

fn describe(Identity { id, label, confirmed_at, .. }: &Identity) -> String {
    format!("{id}: {label}{}", if confirmed_at.is_none() { " (lapsed)" } else { "" })
}
