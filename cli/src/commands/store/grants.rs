//! `skillpin grants`.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::Serialize;
use serde_json::json;
use skillpin_api::{
    Grant, Grantee, NewGrant, NewSetGrant, OtherAccess, SetGrant, SetGrantQuery, SetRef,
};

use crate::client::{Call, Client, Reference, Refused, SetReference};
use crate::commands::args::{Remote, day};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, in_words, visible};

pub const EXAMPLES: &str = "  \
  skillpin grants add @acme/draft-notes ada           To an account, for every version
  skillpin grants add @acme/draft-notes@2 @globex     To a publisher's members, for version 2
  skillpin grants add @acme/+starter ada              A set, or with @acme all of its skills
  skillpin grants revoke @acme/draft-notes ada";

/// List, add and revoke rights to download skills
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the grants for a skill or a set, or a publisher's for its sets and for all its skills
    List {
        /// @publisher/name, @publisher/+set or @publisher
        what: Granted,
    },
    /// Grant access to a skill, a set or a publisher
    Add(Target),
    /// Revoke someone's grants, or only their grant for one version
    Revoke(Target),
}

#[derive(clap::Args)]
struct Target {
    /// @publisher/name, or with @VERSION for only that version; @publisher/+set; or @publisher
    what: Granted,
    /// An account, or @publisher for all of its members
    who: String,
}

#[derive(Clone)]
enum Granted {
    Skill(Reference),
    Set(SetReference),
}

impl FromStr for Granted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self::Set).or_else(|_| text.parse().map(Self::Skill))
    }
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let (Action::List { what }
    | Action::Add(Target { what, .. })
    | Action::Revoke(Target { what, .. })) = &action;
    match what {
        Granted::Skill(skill) => for_skill(&action, skill, &remote, &remote.client_for(skill)?),
        Granted::Set(set) => for_set(&action, &set.set, &remote, &remote.client_for_set(set)?),
    }
}

fn for_skill(
    action: &Action,
    skill: &Reference,
    remote: &Remote,
    client: &Client,
) -> Result<ExitStatus> {
    let grants = Call::skill(skill, &["grants"]);
    let wanted = |target: &Target| {
        let version = skill.version.map(|_| client.resolve(skill)).transpose()?;
        anyhow::Ok(NewGrant {
            to: Grantee::parse(&target.who),
            version: version.map(|(_, it)| it.number),
        })
    };
    let tell_wider = |only: Option<&Grantee>| {
        let query =
            SetGrantQuery { skill: Some(skill.name.to_string()), ..SetGrantQuery::default() };
        let wider = match set_grants(client, &skill.publisher, &query) {
            // The registry has no sets.
            Err(error) if Refused::code_of(&error) == Some("not_found") => Vec::new(),
            wider => wider?,
        };
        for SetGrant { to, covers, .. } in wider {
            if only.is_none_or(|only| *only == to) {
                terminal::tell(&format!(
                    "{}\n",
                    visible(&format!("{to} has a grant for {covers}, which covers it."))
                ));
            }
        }
        anyhow::Ok(())
    };
    match action {
        Action::List { .. } => {
            ensure!(skill.version.is_none(), "leave out the version, as in {}", skill.skill());
            let all = client.items(&grants, usize::MAX)?;
            tell_wider(None)?;
            remote.list(&all, ["TO", "VERSION", "BY", "DATE"], |it: &Grant| {
                let version = it.version.map_or("all".into(), |number| number.to_string());
                [it.to.to_string(), version, it.granted_by.clone(), day(&it.created_at)]
            })
        }
        Action::Add(target) => {
            let grant: Grant = client
                .json(&grants.post(&wanted(target)?))
                .with_context(|| format!("cannot grant {skill}"))?;
            remote.done(&grant, &format!("Granted {skill} to {}.", grant.to))
        }
        Action::Revoke(target) => {
            let NewGrant { to, version } = wanted(target)?;
            let mut held: Vec<Grant> = client.items(&grants, usize::MAX)?;
            held.retain(|grant| grant.to == to && (version.is_none() || grant.version == version));
            tell_wider(Some(&to))?;
            ensure!(!held.is_empty(), "{to} has no grant for {skill}");
            // Revoke the all-versions grant last, so that the final response covers all remaining
            // access.
            held.sort_by_key(|grant| grant.version.is_none());
            let mut still = Vec::new();
            for grant in &held {
                still = client.revoke(Call::skill(skill, &["grants", &grant.id.to_string()]))?;
            }
            revoked(remote, format!("Revoked {skill} from {to}."), &held, &still)
        }
    }
}

fn for_set(action: &Action, set: &SetRef, remote: &Remote, client: &Client) -> Result<ExitStatus> {
    let query = SetGrantQuery { set: set.set.clone(), ..SetGrantQuery::default() };
    match action {
        Action::List { .. } => {
            let all = set_grants(client, &set.publisher, &query)?;
            remote.list(&all, ["TO", "FOR", "BY", "DATE"], |it| {
                [
                    it.to.to_string(),
                    it.covers.to_string(),
                    it.granted_by.clone(),
                    day(&it.created_at),
                ]
            })
        }
        Action::Add(target) => {
            let wanted = NewSetGrant { to: Grantee::parse(&target.who), set: set.set.clone() };
            let call = Call::api(&["publishers", &set.publisher, "grants"]).post(&wanted);
            let grant: SetGrant =
                client.json(&call).with_context(|| format!("cannot grant {set}"))?;
            let sentence =
                format!("Granted {set} to {}, with the skills that it gets later.", grant.to);
            remote.done(&grant, &sentence)
        }
        Action::Revoke(target) => {
            let (to, all) =
                (Grantee::parse(&target.who), set_grants(client, &set.publisher, &query)?);
            let grant = all.iter().find(|grant| grant.to == to && grant.covers == *set);
            let grant = grant.with_context(|| format!("{to} has no grant for {set}"))?;
            let call = Call::api(&["publishers", &set.publisher, "grants", &grant.id.to_string()]);
            revoked(remote, format!("Revoked {set} from {to}."), &[grant], &client.revoke(call)?)
        }
    }
}

fn set_grants(client: &Client, publisher: &str, query: &SetGrantQuery) -> Result<Vec<SetGrant>> {
    client.items(&Call::api(&["publishers", publisher, "grants"]).query(query), usize::MAX)
}

fn revoked(
    remote: &Remote,
    mut sentence: String,
    grants: &[impl Serialize],
    still: &[OtherAccess],
) -> Result<ExitStatus> {
    if !still.is_empty() {
        let why = in_words(still.iter().map(|way| way.phrase()));
        sentence += &format!(" They still have access, since {why}.");
    }
    remote.done(&json!({ "revoked": grants, "still_allowed": still }), &sentence)
}
