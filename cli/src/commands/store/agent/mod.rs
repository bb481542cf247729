//! `skillpin agent`.

mod consent;
mod import;
mod text;

use anyhow::{Context, Result};
use serde_json::json;
use skillpin_api::{
    Agent, AgentMove, AgentQuery, ClientSetup, Connection, IssuedAgent, Load, NewAgent, NewLink,
};
use skillpin_core::byte_size;

use crate::client::{Call, Client, Reference, publisher_name};
use crate::commands::args::{Remote, RunConsent, day, row_id};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Consent, in_words, visible};

pub const EXAMPLES: &str = "  \
  skillpin agent create reviewer @acme/review-code     Create an agent, and print its token
  skillpin agent create triager@acme @acme/triage      An agent that belongs to @acme
  skillpin agent move reviewer acme                    Give yours to @acme, as reviewer@acme
  skillpin agent import .claude/agents/reviewer.md     The same, from a Markdown definition
  skillpin agent add reviewer @acme/draft-notes --follow
  skillpin agent setup reviewer codex --oauth          What to put in a client's configuration
  skillpin agent connections reviewer                  The clients that have signed in as it
  skillpin agent trace reviewer                        What it has loaded";

/// Manage agents, which load sets of skills over MCP
///
/// Your own agent goes by its name. A publisher's is NAME@PUBLISHER, and its owners manage it.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List your agents, or a publisher's
    List {
        /// List this publisher's agents
        #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
        publisher: Option<String>,
    },
    /// Show an agent's skills, and which pins are outdated
    Show {
        /// The agent's name
        agent: String,
    },
    /// Create an agent, and print its token once
    Create {
        /// The agent's name
        agent: String,
        /// @publisher/name, optionally with @VERSION or @sha256:HEX
        #[arg(value_name = "SKILL")]
        skills: Vec<Reference>,
        #[command(flatten)]
        mode: Mode,
    },
    Import(import::Args),
    /// Add a skill to an agent, or move its pin to the given version
    Add {
        /// The agent's name
        agent: String,
        /// @publisher/name, optionally with @VERSION or @sha256:HEX
        skill: Reference,
        #[command(flatten)]
        mode: Mode,
    },
    /// Remove a skill from an agent
    Remove {
        /// The agent's name
        agent: String,
        /// @publisher/name
        #[arg(value_parser = Reference::without_version)]
        skill: Reference,
    },
    /// Print the configuration that connects a client to an agent
    Setup {
        /// The agent's name
        agent: String,
        /// The client, such as claude-code, codex or cursor
        client: String,
        /// Have the client's user sign in, instead of giving it the agent's token
        #[arg(long)]
        oauth: bool,
    },
    /// List the clients that have signed in as an agent
    Connections {
        /// The agent's name
        agent: String,
    },
    /// Revoke one client's connection to an agent
    Disconnect {
        /// The agent's name
        agent: String,
        /// The connection's ID, from `agent connections`
        #[arg(value_parser = row_id)]
        id: u64,
    },
    /// List what an agent has loaded, newest first
    Trace {
        /// The agent's name
        agent: String,
        /// The maximum number of loads to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Rotate an agent's token, and print the new one once
    Token {
        /// The agent's name
        agent: String,
    },
    /// Give your agent to a publisher that you own; its token stays the same
    Move {
        /// The agent's name
        agent: String,
        /// The publisher's name
        #[arg(value_parser = publisher_name)]
        publisher: String,
    },
    /// Delete an agent, with its token and its trace
    Delete {
        /// The agent's name
        agent: String,
        #[command(flatten)]
        consent: Consent,
    },
}

#[derive(clap::Args)]
struct Mode {
    /// Follow the latest version of each skill that is given without one, instead of pinning it
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    consent: RunConsent,
}

impl Mode {
    fn link(&self, skill: &Reference) -> NewLink {
        skill.link(self.follow)
    }
}

fn route<'a>(agent: &str, parts: &[&str]) -> Call<'a> {
    Call::api(&[&["agents", agent], parts].concat())
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = match &action {
        Action::Add { skill, .. } | Action::Remove { skill, .. } => remote.client_for(skill)?,
        _ => remote.client()?,
    };
    match action {
        Action::List { publisher } => {
            let agents = list(&client, publisher)?;
            remote.list(&agents, ["NAME", "SKILLS", "BEHIND", "LAST USED"], |it: &Agent| {
                let behind = it.skills.iter().filter(|skill| skill.behind().is_some()).count();
                let used = it.last_used_at.as_deref().map_or("never".into(), day);
                [it.id(), it.skills.len().to_string(), behind.to_string(), used]
            })
        }
        Action::Show { agent } => show(&remote, &client.json(&route(&agent, &[]))?),
        Action::Create { agent, skills, mode } => {
            let skills = skills.iter().map(|skill| mode.link(skill)).collect();
            create(&remote, &client, NewAgent { name: agent, skills }, &mode)
        }
        Action::Import(args) => import::run(&args, &remote, &client),
        Action::Add { agent, skill, mode } => {
            let (held, mut links) = (client.json(&route(&agent, &[]))?, [mode.link(&skill)]);
            consent::review(&client, Some(&held), &mut links, &mode.consent)?;
            show(&remote, &client.json(&route(&agent, &["skills"]).post(&links[0]))?)
        }
        Action::Remove { agent, skill } => {
            let link = route(&agent, &["skills", &skill.publisher, skill.name.as_str()]);
            client.bytes(&link.delete())?;
            show(&remote, &client.json(&route(&agent, &[]))?)
        }
        Action::Setup { agent, client: id, oauth } => {
            let agent: Agent = client.json(&route(&agent, &[]))?;
            let setups = if oauth { ClientSetup::with_oauth } else { ClientSetup::all };
            let all = setups(&client.address.to_string(), &agent.name);
            let known = in_words(all.iter().map(|setup| setup.id));
            let setup = all.iter().find(|setup| setup.id == id);
            let setup = setup.with_context(|| format!("the clients are {known}, not `{id}`"))?;
            if id.starts_with("claude-marketplace") {
                // After its first line, the description names the skills that are left out.
                let served: serde_json::Value =
                    client.json(&route(&agent.id(), &["marketplace.json"]))?;
                let about = served["description"].as_str().unwrap_or_default();
                about.lines().skip(1).for_each(terminal::warn);
            }
            terminal::tell(&format!("Add this to {}. {}\n", setup.file, visible(&setup.then)));
            remote.done(setup, &setup.text)
        }
        Action::Connections { agent } => {
            let connections = client.items(&route(&agent, &["connections"]), usize::MAX)?;
            let heads = ["ID", "CLIENT", "APPROVED BY", "SINCE", "LAST USED"];
            remote.list(&connections, heads, |it: &Connection| {
                let used = it.last_used_at.as_deref().map_or("never".into(), day);
                let (name, person) = (it.client_name.clone(), it.approved_by.clone());
                [it.id.to_string(), name, person, day(&it.created_at), used]
            })
        }
        Action::Disconnect { agent, id } => {
            client.bytes(&route(&agent, &["connections", &id.to_string()]).delete())?;
            remote.done(&json!({ "revoked": id }), &format!("Revoked connection {id}."))
        }
        Action::Trace { agent, limit } => {
            let loads = client.items(&route(&agent, &["loads"]), limit)?;
            remote.list(&loads, ["TIME", "SKILL", "FILE", "SIZE"], |it: &Load| {
                let skill = format!("@{}/{}@{}", it.publisher, it.name, it.version);
                let file = it.file.clone().unwrap_or("the whole package".into());
                [it.at.clone(), skill, file, byte_size(it.size)]
            })
        }
        Action::Token { agent } => {
            issued(&remote, &client.json(&route(&agent, &["token"]).post(&json!({})))?)
        }
        Action::Move { agent, publisher } => {
            show(&remote, &client.json(&route(&agent, &["move"]).post(&AgentMove { publisher }))?)
        }
        Action::Delete { agent, consent } => {
            consent.ask(&format!("Delete the agent {agent} for good?"))?;
            client.bytes(&route(&agent, &[]).delete())?;
            remote.done(&json!({ "deleted": agent }), &format!("Deleted the agent {agent}."))
        }
    }
}

/// The agents of a publisher, or one's own. Warns of each token that should be replaced.
pub fn list(client: &Client, publisher: Option<String>) -> Result<Vec<Agent>> {
    let call = Call::api(&["agents"]).query(&AgentQuery { publisher, ..AgentQuery::default() });
    let agents = client.items(&call, usize::MAX)?;
    agents.iter().for_each(warn_of_token);
    Ok(agents)
}

fn warn_of_token(agent: &Agent) {
    if let Some(warning) = agent.token_warning() {
        terminal::warn(format!("{warning} Replace it with `skillpin agent token {}`.", agent.id()));
    }
}

fn show(remote: &Remote, agent: &Agent) -> Result<ExitStatus> {
    warn_of_token(agent);
    remote.output.print(agent, text::skills)?;
    Ok(ExitStatus::Success)
}

fn create(
    remote: &Remote,
    client: &Client,
    mut wanted: NewAgent,
    mode: &Mode,
) -> Result<ExitStatus> {
    consent::review(client, None, &mut wanted.skills, &mode.consent)?;
    issued(remote, &client.json(&Call::api(&["agents"]).post(&wanted))?)
}

/// Prints only the token on stdout, so that a script can capture it.
fn issued(remote: &Remote, agent: &IssuedAgent) -> Result<ExitStatus> {
    terminal::tell(&text::skills(&agent.details));
    terminal::tell("Keep this token now: it is never shown again.\n");
    remote.done(agent, &agent.token)
}
