//! `skillpin publisher`.

mod ci;
mod set;
mod webhook;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use skillpin_api::{
    Access, Member, MemberUpdate, Membership, NewPublisher, Publisher, PublisherSettings,
    PublisherUpdate, Role,
};
use skillpin_core::byte_size;

use crate::client::{Call, publisher_name};
use crate::commands::args::{Remote, access_levels, day, roles};
use crate::system::exit::ExitStatus;

pub const EXAMPLES: &str = "  \
  skillpin publisher create acme
  skillpin publisher members acme
  skillpin publisher set-role acme ada owner
  skillpin publisher ci add acme release --repository acme/skills --workflow release.yml --ref main
  skillpin publisher set-review acme on
  skillpin publisher webhook create acme https://hooks.example.com/skills --topic requests
  skillpin publisher set create @acme/+starter @acme/draft-notes @acme/triage --follow";

/// Create a publisher, and manage its members, sets and settings
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List your publishers; for the operator, all
    List,
    /// Create a publisher, with you as its owner
    Create(Named),
    /// Show a publisher's storage use and settings
    Show(Named),
    /// List a publisher's members; `skillpin invitations` adds one
    Members(Named),
    /// Manage named sets of skills, which `add` installs together
    #[command(subcommand)]
    Set(Box<set::Action>),
    /// Manage the CI jobs that act for a publisher with no stored secret
    #[command(subcommand)]
    Ci(Box<ci::Action>),
    /// Manage webhooks, which tell your own servers of requests, versions, reviews and withdrawals
    #[command(subcommand)]
    Webhook(webhook::Action),
    /// Change a member's role
    SetRole {
        #[command(flatten)]
        of: Named,
        /// The member's account
        account: String,
        /// The new role
        #[arg(value_parser = roles())]
        role: Role,
    },
    /// Set the description on a publisher's page; empty text removes it
    Describe {
        #[command(flatten)]
        of: Named,
        /// Anyone can read it
        text: String,
    },
    /// Set the access level for a publisher's new skills
    SetDefaultAccess {
        #[command(flatten)]
        of: Named,
        /// The level; existing skills keep theirs
        #[arg(value_parser = access_levels())]
        level: Access,
    },
    /// Set whether a new version waits until another person approves it
    SetReview(Switch),
    /// Set whether those who see only a listing also see its account, repository and commit
    SetPublicProvenance(Switch),
    /// Remove a member, and their grants to the publisher's skills
    RemoveMember {
        #[command(flatten)]
        of: Named,
        /// The member's account
        account: String,
    },
    /// Set a publisher's storage quota (operator only)
    SetQuota {
        #[command(flatten)]
        of: Named,
        /// The quota in MiB [default: the registry's default]
        #[arg(value_name = "MIB")]
        quota: Option<u32>,
    },
}

#[derive(clap::Args)]
pub struct Named {
    /// The publisher's name
    #[arg(value_parser = publisher_name)]
    publisher: String,
}

#[derive(clap::Args)]
struct Switch {
    #[command(flatten)]
    of: Named,
    /// The new state
    #[arg(value_name = "STATE", action = clap::ArgAction::Set)]
    #[arg(value_parser = PossibleValuesParser::new(["on", "off"]).map(|word| word == "on"))]
    on: bool,
}

impl Named {
    fn call(&self, parts: &[&str]) -> Call<'static> {
        Call::api(&[&["publishers", &self.publisher], parts].concat())
    }
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = match &action {
        Action::Set(action) => remote.client_for_set(action.set())?,
        _ => remote.client()?,
    };
    let show = |call: Call| {
        let it: Publisher = client.json(&call)?;
        let usage = it.storage.as_ref().map_or("is not one of your publishers".into(), |storage| {
            format!("uses {} of {}", byte_size(storage.used), byte_size(storage.quota))
        });
        let default = it.default_access.map(|it| format!(" Its new skills are {}.", it.id()));
        let rules = [
            (it.require_review, " New versions wait for review."),
            (it.show_provenance, " Its listings show their provenance to everyone."),
        ];
        let rules: String = rules.iter().filter(|it| it.0 == Some(true)).map(|it| it.1).collect();
        remote.done(&it, &format!("@{} {usage}.{}{rules}", it.name, default.unwrap_or_default()))
    };
    let configure =
        |of: Named, settings: PublisherSettings| show(of.call(&["settings"]).patch(&settings));
    let same = PublisherSettings::default();
    match action {
        Action::List => {
            let places = client.items(&Call::api(&["publishers"]), usize::MAX)?;
            remote.list(&places, ["PUBLISHER", "ROLE"], |it: &Membership| {
                [format!("@{}", it.publisher), it.role.id().into()]
            })
        }
        Action::Create(new) => {
            let call = Call::api(&["publishers"]).post(&NewPublisher { name: new.publisher });
            let made: Publisher = client.json(&call)?;
            remote.done(&made, &format!("Made the publisher @{}.", made.name))
        }
        Action::Set(action) => set::run(&action, &remote, &client),
        Action::Ci(action) => ci::run(*action, &remote, &client),
        Action::Webhook(action) => webhook::run(action, &remote, &client),
        Action::Show(of) => show(of.call(&[])),
        Action::Describe { of, text } => {
            configure(of, PublisherSettings { description: Some(text), ..same })
        }
        Action::SetDefaultAccess { of, level } => {
            configure(of, PublisherSettings { default_access: Some(level), ..same })
        }
        Action::SetReview(Switch { of, on }) => {
            configure(of, PublisherSettings { require_review: Some(on), ..same })
        }
        Action::SetPublicProvenance(Switch { of, on }) => {
            configure(of, PublisherSettings { show_provenance: Some(on), ..same })
        }
        Action::SetQuota { of, quota } => show(
            of.call(&[]).patch(&PublisherUpdate { quota: quota.map(|mib| u64::from(mib) << 20) }),
        ),
        Action::Members(of) => {
            let members = client.items(&of.call(&["members"]), usize::MAX)?;
            remote.list(&members, ["ACCOUNT", "ROLE", "JOINED"], |it: &Member| {
                [it.account.clone(), it.role.id().into(), day(&it.joined_at)]
            })
        }
        Action::SetRole { of, account, role } => {
            client.bytes(&of.call(&["members", &account]).patch(&MemberUpdate { role }))?;
            let sentence = format!("{account} is now {} in @{}.", role.id(), of.publisher);
            remote.done(&json!({ "account": account, "role": role }), &sentence)
        }
        Action::RemoveMember { of, account } => {
            let still = client.revoke(of.call(&["members", &account]))?;
            // Someone who has just left may not list the agents, and the removal is done anyway.
            let _ = super::agent::list(&client, Some(of.publisher.clone()));
            let mut sentence =
                format!("Removed {account} from @{}, with their grants.", of.publisher);
            if !still.is_empty() {
                sentence +=
                    " They still have access through a grant to another of their publishers.";
            }
            remote.done(&json!({ "removed": account, "still_allowed": still }), &sentence)
        }
    }
}
