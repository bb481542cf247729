//! `skillpin invitations`.

use anyhow::{Result, ensure};
use serde_json::json;
use skillpin_api::{Invitation, InvitationLink, InvitationQuery, NewInvitation, Role};

use crate::client::{Call, publisher_name};
use crate::commands::args::{Remote, day, lifetime, roles, row_id};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, visible};

pub const EXAMPLES: &str = "  \
  skillpin invitations create --publisher acme --role publisher
  skillpin invitations create --recover ada       A link that signs in to an account
  skillpin invitations list --publisher acme";

/// Create, list and revoke one-time invitation links
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The publisher to join; only the operator may omit it
    #[arg(long, short, global = true, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the unused invitations
    List,
    /// Create an invitation, and print its link once
    Create {
        /// The role in the publisher [default: reader]
        #[arg(long, value_parser = roles())]
        role: Option<Role>,
        /// Create a recovery link for this account, whose owner has lost their token (operator
        /// only)
        #[arg(long, value_name = "ACCOUNT")]
        recover: Option<String>,
        /// A note on whom it is for, which `list` shows
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
        /// Its lifetime, such as 12h [default: 7d]
        #[arg(long, value_name = "TIME", value_parser = lifetime)]
        expires: Option<u32>,
    },
    /// Revoke an invitation
    Revoke {
        /// The invitation's ID, from `invitations list`
        #[arg(value_parser = row_id)]
        id: u64,
    },
}

pub fn run(Args { action, publisher, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client()?;
    let invitations = Call::api(&["invitations"]);
    match action {
        Action::List => {
            let query = InvitationQuery { publisher, ..InvitationQuery::default() };
            let all = client.items(&invitations.query(&query), usize::MAX)?;
            remote.list(&all, ["ID", "FOR", "BY", "EXPIRES", "LABEL"], |it: &Invitation| {
                [
                    it.id.to_string(),
                    purpose(it),
                    it.invited_by.clone(),
                    day(&it.expires_at),
                    it.label.clone().unwrap_or_default(),
                ]
            })
        }
        Action::Create { role, recover, label, expires } => {
            ensure!(role.is_none() || publisher.is_some(), "--role needs --publisher");
            let new =
                NewInvitation { publisher, role, account: recover, label, expires_in: expires };
            let link: InvitationLink = client.json(&invitations.post(&new))?;
            let about =
                format!("For {}, once, until {}", purpose(&link.details), link.details.expires_at);
            terminal::tell(&format!("{}:\n", visible(&about)));
            remote.done(&link, &link.url)
        }
        Action::Revoke { id } => {
            client.bytes(&Call::api(&["invitations", &id.to_string()]).delete())?;
            remote.done(&json!({ "revoked": id }), &format!("Revoked invitation {id}."))
        }
    }
}

fn purpose(invitation: &Invitation) -> String {
    match (&invitation.publisher, invitation.role, &invitation.account) {
        (_, _, Some(account)) => format!("signing in as {account}"),
        (Some(publisher), Some(role), _) => format!("joining @{publisher} as {}", role.id()),
        _ => "a new account".into(),
    }
}
