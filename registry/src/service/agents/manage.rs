//! An account's agents.

use std::slice;

use serde::Deserialize;
use skillpin_api::{Agent, AgentQuery, IssuedAgent, NewAgent, NewLink, Page, PageQuery, Scope};

use super::links;
use crate::auth::agent::TOKEN_PREFIX;
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::limits::{AGENTS_PER_ACCOUNT, HOLDERS_PER_PAGE};
use crate::model::{Secret, SkillRef, handle, new_handle};
use crate::service::audit::event;
use crate::service::links::{AGENT_ID, Holder, Others, linking, unlinking};
use crate::service::paging::page;
use crate::storage::{Id, SKILL_ID, Sql, sql};

const AGENTS: &str =
    "SELECT id AS cursor, id, name, created_at, last_used_at, expires_at FROM agents a
    WHERE account_id = :account";

#[derive(Deserialize)]
pub(super) struct Row {
    pub id: Id,
    #[serde(flatten)]
    agent: Agent,
}

pub async fn list(cx: &Cx, query: &AgentQuery) -> Result<Page<Agent>> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    let only = query.skill.as_deref().map(str::parse::<SkillRef>).transpose();
    let only = only.map_err(Error::bad_request)?;
    let order = "id < :before ORDER BY id DESC LIMIT :limit";
    let select = match &only {
        Some(skill) => skill.bind(sql!(
            "{AGENTS} AND EXISTS (SELECT 1 FROM agent_skills
               WHERE agent_id = a.id AND name = :name AND skill_id = {SKILL_ID}) AND {order}"
        )),
        None => sql!("{AGENTS} AND {order}"),
    };
    let limit =
        Some(query.page.limit.map_or(HOLDERS_PER_PAGE, |asked| asked.min(HOLDERS_PER_PAGE)));
    let rows = page(cx, select, &PageQuery { limit, ..query.page.clone() }).await?;
    let items = with_skills(cx, rows.items, only.as_ref()).await?;
    Ok(Page { items, next_cursor: rows.next_cursor })
}

pub async fn get(cx: &Cx, name: &str) -> Result<Agent> {
    Ok(with_skills(cx, vec![find(cx, name).await?], None).await?.remove(0))
}

/// Finds one of the caller's agents. An agent can find only itself.
pub(super) async fn find(cx: &Cx, name: &str) -> Result<Row> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    let select = sql!("{AGENTS} AND name = :agent", agent = handle(name));
    let row: Option<Row> = cx.db().first(select).await?;
    row.filter(|row| cx.agent().is_none_or(|agent| agent == row.id)).ok_or(Error::NotFound)
}

async fn with_skills(cx: &Cx, mut rows: Vec<Row>, only: Option<&SkillRef>) -> Result<Vec<Agent>> {
    let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
    for link in links::of_agents(cx, &ids, only).await? {
        if let Some(row) = rows.iter_mut().find(|row| row.id == link.holder) {
            row.agent.skills.push(link.skill);
        }
    }
    Ok(rows.into_iter().map(|row| row.agent).collect())
}

/// Requires `read` as well as `manage`, since an agent's token can read skills.
fn manager(cx: &Cx) -> Result<&Caller> {
    cx.signed_in()?.require_scope(Scope::Manage)?.require_scope(Scope::Read)
}

async fn change(cx: &Cx, agent: &str, batch: Vec<Sql>) -> Result<()> {
    let batch = batch.into_iter().map(|sql| sql.with("agent", agent));
    cx.db().batch(batch.collect()).await.map(drop)
}

/// Generates an agent's token and binds it to `statement`. It expires or is revoked with the
/// caller's token.
fn issuing(cx: &Cx, caller: &Caller, statement: Sql) -> (Secret, Sql) {
    let secret = Secret::generate(TOKEN_PREFIX);
    let operator_hash = cx.settings().operator_token.as_ref().filter(|_| caller.is_operator());
    let statement = statement.with("hash", &secret.hash()).with("operator_hash", &operator_hash);
    (secret, statement.with("parent", &caller.token()).with("expires_at", &caller.expiry(None)))
}

pub async fn create(cx: &Cx, wanted: &NewAgent) -> Result<IssuedAgent> {
    let caller = manager(cx)?;
    let name = new_handle(&wanted.name)?;
    let (secret, insert) = issuing(
        cx,
        caller,
        sql!(
            "INSERT INTO agents (account_id, name, hash, operator_hash, parent_id, expires_at, created_at)
             VALUES (:account, :agent, :hash, :operator_hash, :parent, :expires_at, :now)"
        ),
    );
    let most = AGENTS_PER_ACCOUNT;
    let has_room = sql!(
        "SELECT count(*) < :most AND {AGENT_ID} IS NULL FROM agents WHERE account_id = :account",
        most = most
    );
    let mut batch = vec![has_room.or_abort(), insert];
    batch.extend(event("agent.create", &name).for_teams());
    batch.extend(linking(cx, Holder::Agent(&name), &[], &wanted.skills, Others::Stay).await?);
    match change(cx, &name, batch).await {
        Err(Error::Conflict) if find(cx, &name).await.is_ok() => Err(Error::HandleTaken { name }),
        Err(Error::Conflict) => Err(Error::TooMany { most, things: "agents for an account" }),
        Err(error) => Err(error),
        Ok(()) => Ok(IssuedAgent { details: get(cx, &name).await?, token: secret.reveal() }),
    }
}

/// Replaces the agent's token. The old one stops working at once.
pub async fn renew_token(cx: &Cx, name: &str) -> Result<IssuedAgent> {
    let caller = manager(cx)?;
    let details =
        Agent { last_used_at: None, expires_at: caller.expiry(None), ..get(cx, name).await? };
    let (secret, update) = issuing(
        cx,
        caller,
        sql!(
            "UPDATE agents SET hash = :hash, operator_hash = :operator_hash, last_used_at = NULL,
               parent_id = :parent, expires_at = :expires_at WHERE id = {AGENT_ID}"
        ),
    );
    let mut batch = vec![update];
    batch.extend(event("agent.token", &details.name).for_teams());
    change(cx, &details.name, batch).await?;
    Ok(IssuedAgent { details, token: secret.reveal() })
}

/// Deletes the agent, with its token and its trace.
pub async fn delete(cx: &Cx, name: &str) -> Result<()> {
    manager(cx)?;
    let Row { id, agent } = find(cx, name).await?;
    let mut batch = vec![sql!("DELETE FROM agents WHERE id = :id", id = id)];
    batch.extend(event("agent.delete", &agent.name).for_teams());
    change(cx, &agent.name, batch).await
}

/// Gives the agent a skill, or changes which version of it the agent gets.
pub async fn link(cx: &Cx, name: &str, wanted: &NewLink) -> Result<Agent> {
    give(cx, name, slice::from_ref(wanted), Others::Stay).await
}

/// Replaces all of the agent's skills in one transaction.
pub async fn relink(cx: &Cx, name: &str, wanted: &[NewLink]) -> Result<Agent> {
    give(cx, name, wanted, Others::Go).await
}

async fn give(cx: &Cx, name: &str, wanted: &[NewLink], others: Others) -> Result<Agent> {
    manager(cx)?;
    let Agent { name, skills, .. } = get(cx, name).await?;
    change(cx, &name, linking(cx, Holder::Agent(&name), &skills, wanted, others).await?).await?;
    get(cx, &name).await
}

pub async fn unlink(cx: &Cx, name: &str, skill: &SkillRef) -> Result<()> {
    manager(cx)?;
    let Agent { name, skills, .. } = get(cx, name).await?;
    if !skills.iter().any(|link| SkillRef::from(link) == *skill) {
        return Err(Error::Unavailable { why: format!("The agent {name} does not have {skill}.") });
    }
    change(cx, &name, unlinking(Holder::Agent(&name), skill)).await
}
