//! `skillpin grants`.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use skillpin_api::{Grant, Grantee, NewGrant};

use crate::client::{Call, Client, Reference};
use crate::commands::args::{Remote, day};
use crate::system::exit::ExitStatus;
use crate::system::terminal::in_words;

pub const EXAMPLES: &str = "  \
  skillpin grants add @acme/draft-notes ada           To an account, for every version
  skillpin grants add @acme/draft-notes@2 @globex     To a publisher's members, for version 2
  skillpin grants revoke @acme/draft-notes ada";

/// List, add and revoke rights to download a skill
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List a skill's grants
    List {
        /// @publisher/name
        #[arg(value_parser = Reference::without_version)]
        skill: Reference,
    },
    /// Grant access to a skill
    Add(Target),
    /// Revoke someone's grants, or only their grant for one version
    Revoke(Target),
}

#[derive(clap::Args)]
struct Target {
    /// @publisher/name, or with @VERSION for only that version
    skill: Reference,
    /// An account, or @publisher for all of its members
    who: String,
}

impl Target {
    fn grant(&self, client: &Client) -> Result<NewGrant> {
        let version = self.skill.version.map(|_| client.resolve(&self.skill)).transpose()?;
        Ok(NewGrant { to: Grantee::parse(&self.who), version: version.map(|(_, it)| it.number) })
    }
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let (Action::List { skill }
    | Action::Add(Target { skill, .. })
    | Action::Revoke(Target { skill, .. })) = &action;
    let client = remote.client_for(skill)?;
    let grants = Call::skill(skill, &["grants"]);
    match &action {
        Action::List { .. } => remote.list(
            &client.items(&grants, usize::MAX)?,
            ["TO", "VERSION", "BY", "DATE"],
            |it: &Grant| {
                let version = it.version.map_or("all".into(), |number| number.to_string());
                [it.to.to_string(), version, it.granted_by.clone(), day(&it.created_at)]
            },
        ),
        Action::Add(target) => {
            let grant: Grant = client
                .json(&grants.post(&target.grant(&client)?))
                .with_context(|| format!("cannot grant {skill}"))?;
            remote.done(&grant, &format!("Granted {skill} to {}.", grant.to))
        }
        Action::Revoke(target) => {
            let NewGrant { to, version } = target.grant(&client)?;
            let mut held: Vec<Grant> = client.items(&grants, usize::MAX)?;
            held.retain(|grant| grant.to == to && (version.is_none() || grant.version == version));
            ensure!(!held.is_empty(), "{to} has no grant for {skill}");
            // Revoke the all-versions grant last, so that the final response covers all remaining
            // access.
            held.sort_by_key(|grant| grant.version.is_none());
            let mut still = Vec::new();
            for grant in &held {
                still = client.revoke(Call::skill(skill, &["grants", &grant.id.to_string()]))?;
            }
            let mut sentence = format!("Revoked {skill} from {to}.");
            if !still.is_empty() {
                let why = in_words(still.iter().map(|way| way.phrase()));
                sentence += &format!(" They still have access, since {why}.");
            }
            remote.done(&json!({ "revoked": held, "still_allowed": still }), &sentence)
        }
    }
}
