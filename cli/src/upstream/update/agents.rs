//! The user's agents that use a skill.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use skillpin_api::AgentQuery;

use crate::client::{Call, Client, Reference};
use crate::project::lock::Pin;
use crate::project::{Project, children};
use crate::skill::agent_definition::Definition;

/// Where hosts keep agents that are defined in Markdown, with `skills:` in their frontmatter.
const DEFINITIONS: [&str; 3] = [".claude/agents", ".agents/agents", "agents"];

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Agent {
    /// Defined in a local file, so it uses the new version as soon as the folder is updated.
    Local { name: String, path: String },
    /// Served by the registry, so the lock does not affect it. Without a version it follows the
    /// latest.
    Registry { name: String, version: Option<u32> },
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local { name, path } => write!(f, "{name}, in {path}"),
            Self::Registry { name, version: None } => {
                write!(f, "{name}, at the registry, follows the latest")
            }
            Self::Registry { name, version: Some(version) } => {
                write!(f, "{name}, at the registry, stays pinned to version {version}")
            }
        }
    }
}

pub fn at_registry(client: &Client, skill: &Reference) -> Result<Vec<Agent>> {
    if !client.has_token() {
        return Ok(Vec::new());
    }
    let query = AgentQuery { skill: Some(skill.skill()), ..AgentQuery::default() };
    let agent = |it: skillpin_api::Agent| {
        let pin = it.skills.first().and_then(|skill| skill.pin);
        Agent::Registry { name: it.name, version: pin.map(|pin| pin.version) }
    };
    let agents = client.items(&Call::api(&["agents"]).query(&query), usize::MAX)?;
    Ok(agents.into_iter().map(agent).collect())
}

pub fn defined_in(project: &Project, pin: &Pin) -> Vec<Agent> {
    let files = DEFINITIONS.iter().flat_map(|folder| children(&project.root.join(folder)));
    let mut files: Vec<_> =
        files.filter(|it| it.is_file() && it.extension() == Some("md".as_ref())).collect();
    files.sort();
    let uses = |item: &String| {
        let is_it = |skill: Reference| {
            pin.source.registry().is_some_and(|it| it.skill.skill() == skill.skill())
        };
        *item == pin.name || item.parse().is_ok_and(is_it)
    };
    let agent = |file: &PathBuf| {
        let Definition { name, skills } = Definition::read(file).ok()?;
        skills.iter().any(uses).then(|| Agent::Local { name, path: project.label(file) })
    };
    files.iter().filter_map(agent).collect()
}
