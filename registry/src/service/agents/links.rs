//! Resolves an agent's links to versions. This is computed on each request, so it is never stale.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use skillpin_api::{AgentSkill, LinkState, Release};
use skillpin_core::{HostId, Verdict};

use super::Arguments;
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, Right, latest_readable, readable, right};
use crate::auth::agent::{OWNER, served};
use crate::error::Result;
use crate::model::SkillRef;
use crate::storage::{Id, Runs, SKILL_ID, Sql, sql};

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

#[derive(Deserialize)]
pub(super) struct Link<About = Served> {
    pub agent: Id,
    #[serde(flatten)]
    pub skill: AgentSkill,
    pub served: Option<About>,
    #[serde(flatten)]
    facts: AccessFacts,
    #[serde(flatten)]
    runs: Runs,
}

/// Returns the links of the caller's `agents`, optionally to one skill `only`. Omits `served`.
pub(super) async fn of_agents(
    cx: &Cx,
    agents: &[Id],
    only: Option<&SkillRef>,
) -> Result<Vec<Link>> {
    let select = match only {
        Some(skill) => skill.bind(selecting("NULL", &format!("s.id = {SKILL_ID}"))),
        None => selecting("NULL", "1"),
    };
    read(cx, select.with("agents", agents)).await
}

/// Returns one agent's links, with `served` filled in.
pub(super) async fn for_serving(cx: &Cx, agent: Id) -> Result<Vec<Link>> {
    let served = "iif(v.id IS NULL, NULL, json_object('publisher', p.name, 'name', s.name,
        'version', v.number, 'digest', v.digest, 'description', v.description,
        'prompt_only', json(iif(f.prompt_only, 'true', 'false')), 'arguments', json(f.arguments)))";
    read(cx, selecting(served, "1").with("agents", &[agent])).await
}

/// Returns the verdicts and the listed fields of the versions that one agent can load.
pub(super) async fn for_listing(cx: &Cx, agent: Id) -> Result<Vec<Listed>> {
    let listed = "iif(v.id IS NULL, NULL, json_object('hosts', json(v.hosts),
        'fields', json((SELECT json_group_object(key, f.fields -> fullkey) FROM json_each(f.fields)
            WHERE key IN ('name', 'description', 'when_to_use', 'paths', 'disable-model-invocation')))))";
    let links = read(cx, selecting(listed, "1").with("agents", &[agent])).await?;
    Ok(links.into_iter().filter_map(|link| link.served).collect())
}

fn selecting(about: &str, which: &str) -> Sql {
    let (facts, runs, served) = (AccessFacts::columns(), Runs::columns(), served());
    let (latest, readable) = (latest_readable(OWNER), readable(OWNER));
    let release = |v: &str| {
        format!(
            "iif({v}.id IS NULL, NULL, json_object('version', {v}.number, 'digest', {v}.digest))"
        )
    };
    let (pin, newest) = (release("pin"), release("newest"));
    // An owner without read access sees `no_access`, not whether the skill is yanked or deleted.
    sql!(
        r#"SELECT a.id AS agent, p.name AS publisher, s.name, {facts}, {runs}, l.ended AS "ended:bool",
             ifnull(v.yanked, pin.yanked) AS yanked,
             {pin} AS "pin:json", {newest} AS "latest:json", {about} AS "served:json",
             f.prompt_only AS "prompt_only:bool",
             CASE WHEN v.id NOT NULL THEN 'ready' WHEN l.ended THEN 'deleted' ELSE
               CASE (SELECT max(v.package_id NOT NULL) FROM versions v
                     WHERE v.skill_id = s.id AND v.id = ifnull(l.pinned_id, v.id) AND {readable})
               WHEN 1 THEN iif(l.pinned_id IS NULL, 'yanked', 'blocked')
               WHEN 0 THEN 'deleted' ELSE 'no_access' END END AS state
           FROM json_each(:agents) chosen
           CROSS JOIN agents a ON a.id = chosen.value AND a.account_id = :account
           CROSS JOIN agent_skills l ON l.agent_id = a.id
           CROSS JOIN skills s ON s.id = l.skill_id
           CROSS JOIN publishers p ON p.id = s.publisher_id
           LEFT JOIN versions v ON v.id = {served}
           LEFT JOIN versions pin ON pin.id = iif(l.pinned_id IS NULL, NULL, ifnull(v.id, l.pinned_id))
           LEFT JOIN versions newest ON newest.id = {latest}
           LEFT JOIN frontmatters f ON f.package_id = v.package_id
           WHERE {which} ORDER BY l.name"#
    )
}

async fn read<About: DeserializeOwned>(cx: &Cx, select: Sql) -> Result<Vec<Link<About>>> {
    let mut links: Vec<Link<About>> = cx.db().all(select).await?;
    for Link { skill, served, facts, runs, .. } in &mut links {
        if skill.state == LinkState::Ready && right(cx.caller(), *facts) != Right::Package {
            (skill.state, *served) = (LinkState::NoAccess, None);
        } else if runs.is_withheld(&cx.settings().policy) {
            (skill.state, *served) = (LinkState::Withheld, None);
        }
        skill.yanked.take_if(|_| !matches!(skill.state, LinkState::Ready | LinkState::Blocked));
    }
    Ok(links)
}
