//! The agents of an account or a publisher.

use std::slice;

use skillpin_api::{Agent, AgentQuery, IssuedAgent, NewAgent, NewLink, Page, PageQuery, Scope};

use super::links;
use super::owner::{Owner, Row, find};
use crate::auth::agent::TOKEN_PREFIX;
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::limits::{AGENTS_PER_ACCOUNT, HOLDERS_PER_PAGE};
use crate::model::{AgentRef, Secret, SkillRef, new_handle};
use crate::service::audit::{Event, event};
use crate::service::links::{AGENT_ID, Holder, Others, linking, unlinking};
use crate::service::paging::page;
use crate::storage::{SKILL_ID, Sql, sql};

pub async fn list(cx: &Cx, query: &AgentQuery) -> Result<Page<Agent>> {
    let owner = Owner::of(cx, query.publisher.as_deref()).await?;
    let only = query.skill.as_deref().map(str::parse::<SkillRef>).transpose();
    let only = only.map_err(Error::bad_request)?;
    let order = "a.id < :before ORDER BY a.id DESC LIMIT :limit";
    let select = match &only {
        Some(skill) => skill.bind(owner.selecting(&format!(
            "EXISTS (SELECT 1 FROM agent_skills
               WHERE agent_id = a.id AND name = :name AND skill_id = {SKILL_ID}) AND {order}"
        ))),
        None => owner.selecting(order),
    };
    let limit =
        Some(query.page.limit.map_or(HOLDERS_PER_PAGE, |asked| asked.min(HOLDERS_PER_PAGE)));
    let rows = page(&owner.cx, select, &PageQuery { limit, ..query.page.clone() }).await?;
    let items = with_skills(&owner, rows.items, only.as_ref()).await?;
    Ok(Page { items, next_cursor: rows.next_cursor })
}

/// A publisher's agents whose tokens are known to someone who has left. Omits their skills.
pub async fn needing_new_tokens(cx: &Cx, publisher: &str) -> Result<Vec<Agent>> {
    let owner = Owner::of(cx, Some(publisher)).await?;
    let all: Vec<Agent> = owner.cx.db().all(owner.selecting("1 ORDER BY a.name")).await?;
    Ok(all.into_iter().filter(|agent| agent.needs_new_token).collect())
}

pub async fn get(cx: &Cx, name: &str) -> Result<Agent> {
    Ok(with_owner(cx, name).await?.1)
}

pub async fn with_owner(cx: &Cx, name: &str) -> Result<(Owner, Agent)> {
    let (owner, row) = find(cx, name).await?;
    let agent = with_skills(&owner, vec![row], None).await?.remove(0);
    Ok((owner, agent))
}

async fn with_skills(
    owner: &Owner,
    mut rows: Vec<Row>,
    only: Option<&SkillRef>,
) -> Result<Vec<Agent>> {
    let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
    for link in links::of_agents(&owner.cx, &ids, only).await? {
        if let Some(row) = rows.iter_mut().find(|row| row.id == link.holder) {
            row.agent.skills.push(link.skill);
        }
    }
    Ok(rows.into_iter().map(|row| row.agent).collect())
}

/// Requires `read` as well as `manage`, since an agent's token can read skills.
pub fn manager(cx: &Cx) -> Result<&Caller> {
    cx.signed_in()?.require_scope(Scope::Manage)?.require_scope(Scope::Read)
}

/// Runs `batch` as the caller, with `:owner` and `:agent` bound.
pub(super) async fn change(cx: &Cx, owner: &Owner, agent: &str, batch: Vec<Sql>) -> Result<()> {
    let bind = |sql: Sql| sql.with("agent", agent).with("owner", &owner.account());
    cx.db().batch(batch.into_iter().map(bind).collect()).await.map(drop)
}

/// A publisher's agent is in that publisher's log alone.
pub(super) fn recording(agent: &AgentRef, event: Event<'_>) -> Vec<Sql> {
    match agent.publisher.as_deref() {
        Some(publisher) => event.for_publisher(publisher),
        None => event.for_teams().into(),
    }
}

/// Generates an agent's token and binds it to `statement`. A person's agent's token expires or is
/// revoked with the caller's token. A publisher's has no tie to the caller.
fn issuing(cx: &Cx, caller: &Caller, owner: &Owner, statement: Sql) -> (Secret, Sql) {
    let secret = Secret::generate(TOKEN_PREFIX);
    let person = Some(caller).filter(|_| owner.publisher.is_none());
    let is_operators = person.is_some_and(Caller::is_operator);
    let statement = statement
        .with("hash", &secret.hash())
        .with("operator_hash", &cx.settings().operator_token.as_ref().filter(|_| is_operators))
        .with("parent", &person.and_then(Caller::token))
        .with("expires_at", &person.and_then(|person| person.expiry(None)))
        .with("issued_to", &person.is_none().then_some(caller.account));
    (secret, statement)
}

/// Aborts the transaction unless `:owner` can have one more agent, called `:agent`.
pub(super) fn has_room() -> Sql {
    let room = sql!(
        "SELECT count(*) < :most AND {AGENT_ID} IS NULL FROM agents WHERE account_id = :owner",
        most = AGENTS_PER_ACCOUNT
    );
    room.or_abort()
}

/// Says why [`has_room`] failed.
pub(super) async fn explain(cx: &Cx, agent: &AgentRef, error: Error) -> Error {
    let name = agent.to_string();
    match error {
        Error::Conflict if find(cx, &name).await.is_ok() => Error::HandleTaken { name },
        error => error.on_conflict(Error::TooMany {
            most: AGENTS_PER_ACCOUNT,
            things: "agents for an account or a publisher",
        }),
    }
}

pub async fn create(cx: &Cx, wanted: &NewAgent) -> Result<IssuedAgent> {
    let caller = manager(cx)?;
    let typed = AgentRef::new(&wanted.name);
    let name = new_handle(&typed.name)?;
    let owner = Owner::for_new_agent(cx, typed.publisher.as_deref()).await?;
    let agent = owner.agent(&name);
    let insert = sql!(
        "INSERT INTO agents
           (account_id, name, hash, operator_hash, parent_id, issued_to, expires_at, created_at)
         VALUES (:owner, :agent, :hash, :operator_hash, :parent, :issued_to, :expires_at, :now)"
    );
    let (secret, insert) = issuing(cx, caller, &owner, insert);
    let mut batch = vec![has_room(), insert];
    batch.extend(recording(&agent, event("agent.create", &agent)));
    batch.extend(
        linking(&owner.cx, Holder::Agent(&agent), &[], &wanted.skills, Others::Stay).await?,
    );
    if let Err(error) = change(cx, &owner, &name, batch).await {
        return Err(explain(cx, &agent, error).await);
    }
    Ok(IssuedAgent { details: get(cx, &agent.to_string()).await?, token: secret.reveal() })
}

/// Replaces the agent's token. The old one stops working at once.
pub async fn renew_token(cx: &Cx, name: &str) -> Result<IssuedAgent> {
    let caller = manager(cx)?;
    let (owner, before) = with_owner(cx, name).await?;
    let update = sql!(
        "UPDATE agents SET hash = :hash, operator_hash = :operator_hash, last_used_at = NULL,
           parent_id = :parent, issued_to = :issued_to, expires_at = :expires_at
         WHERE id = {AGENT_ID}"
    );
    let (secret, update) = issuing(cx, caller, &owner, update);
    let mut batch = vec![update];
    batch.extend(recording(&owner.agent(&before.name), event("agent.token", before.id())));
    change(cx, &owner, &before.name, batch).await?;
    // Nothing is read after the change, since a failure would lose the only copy of the token.
    let is_teams = owner.publisher.is_some();
    let details = Agent {
        last_used_at: None,
        expires_at: caller.expiry(None).filter(|_| !is_teams),
        issued_to: is_teams.then(|| caller.name.clone()),
        needs_new_token: false,
        ..before
    };
    Ok(IssuedAgent { details, token: secret.reveal() })
}

/// Deletes the agent, with its token and its trace.
pub async fn delete(cx: &Cx, name: &str) -> Result<()> {
    manager(cx)?;
    let (owner, Row { id, agent }) = find(cx, name).await?;
    let mut batch = vec![sql!("DELETE FROM agents WHERE id = :id", id = id)];
    batch.extend(recording(&owner.agent(&agent.name), event("agent.delete", agent.id())));
    change(cx, &owner, &agent.name, batch).await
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
    let (owner, held) = with_owner(cx, name).await?;
    let agent = owner.agent(&held.name);
    let batch = linking(&owner.cx, Holder::Agent(&agent), &held.skills, wanted, others).await?;
    change(cx, &owner, &held.name, batch).await?;
    get(cx, name).await
}

pub async fn unlink(cx: &Cx, name: &str, skill: &SkillRef) -> Result<()> {
    manager(cx)?;
    let (owner, held) = with_owner(cx, name).await?;
    let agent = owner.agent(&held.name);
    let lacks = || Error::Unavailable { why: format!("The agent {agent} does not have {skill}.") };
    let link = held.skills.iter().find(|link| SkillRef::from(*link) == *skill).ok_or_else(lacks)?;
    change(cx, &owner, &held.name, unlinking(Holder::Agent(&agent), link)).await
}
