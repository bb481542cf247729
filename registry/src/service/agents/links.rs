//! An agent's links, with what serving or listing its skills needs.

use std::collections::BTreeMap;

use serde::Deserialize;
use skillpin_api::Release;
use skillpin_core::{HostId, Verdict};

use super::Arguments;
use crate::auth::Cx;
use crate::error::Result;
use crate::model::SkillRef;
use crate::service::links::{self, OF_AGENTS, read, selecting};
use crate::storage::{Id, SKILL_ID};

/// A skill that an agent can load.
#[derive(Debug, Deserialize)]
pub struct Served {
    pub publisher: String,
    pub name: String,
    #[serde(flatten)]
    pub release: Release,
    /// From the frontmatter, not the store, since it tells a model when to use the skill.
    pub description: String,
    pub prompt_only: bool,
    pub arguments: Arguments,
}

/// What is stored of a skill that bears on a host's list of skills.
#[derive(Deserialize)]
pub(super) struct Listed {
    pub hosts: BTreeMap<HostId, Verdict>,
    pub fields: serde_json::Value,
}

pub(super) type Link<About = Served> = links::Link<About>;

/// Returns the links of `agents` as the caller may read them, optionally to one skill `only`. Omits
/// `served`.
pub(super) async fn of_agents(
    cx: &Cx,
    agents: &[Id],
    only: Option<&SkillRef>,
) -> Result<Vec<Link>> {
    let select = match only {
        Some(skill) => skill.bind(selecting(OF_AGENTS, "NULL", &format!("s.id = {SKILL_ID}"))),
        None => selecting(OF_AGENTS, "NULL", "1"),
    };
    read(cx, select.with("holders", agents)).await
}

/// Returns one agent's links, with `served` filled in.
pub(super) async fn for_serving(cx: &Cx, agent: Id) -> Result<Vec<Link>> {
    let served = "iif(v.id IS NULL, NULL, json_object('publisher', p.name, 'name', s.name,
        'version', v.number, 'digest', v.digest, 'description', v.description,
        'prompt_only', json(iif(f.prompt_only, 'true', 'false')), 'arguments', json(f.arguments)))";
    read(cx, selecting(OF_AGENTS, served, "1").with("holders", &[agent])).await
}

/// Returns the verdicts and the listed fields of the versions that one agent can load.
pub(super) async fn for_listing(cx: &Cx, agent: Id) -> Result<Vec<Listed>> {
    let listed = "iif(v.id IS NULL, NULL, json_object('hosts', json(v.hosts),
        'fields', json((SELECT json_group_object(key, f.fields -> fullkey) FROM json_each(f.fields)
            WHERE key IN ('name', 'description', 'when_to_use', 'paths', 'disable-model-invocation')))))";
    let links = read(cx, selecting(OF_AGENTS, listed, "1").with("holders", &[agent])).await?;
    Ok(links.into_iter().filter_map(|link| link.served).collect())
}
