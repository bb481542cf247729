//! An agent's connections: the MCP clients that people have let act as it.

use skillpin_api::{AgentChoice, Connection, Page, PageQuery, Role};

use super::manage::{manager, recording};
use super::owner::{Row, find};
use crate::auth::connection::live;
use crate::auth::{Cx, OPERATOR};
use crate::error::{Error, Result};
use crate::limits::{AGENT_CHOICES, CODE_SECONDS, CONNECTIONS_PER_AGENT};
use crate::model::{AgentRef, HashedSecret};
use crate::service::audit::event;
use crate::service::machines;
use crate::service::paging::page;
use crate::storage::{Id, Sql, sql};

/// SQL: whether the caller still manages the agent `:id`. Whatever ends that deletes their
/// connections, so none may be added just after.
const STILL_MANAGES: &str = "SELECT p.disabled_at IS NULL AND (p.id IN (a.account_id, :operator)
      OR EXISTS (SELECT 1 FROM members team JOIN members own ON own.publisher_id = team.publisher_id
        WHERE team.account_id = a.account_id AND own.account_id = p.id AND own.role = 'owner'))
    FROM agents a, accounts p WHERE a.id = :id AND p.id = :account";

/// A connection that waits for its client to use the authorization code.
pub struct NewConnection<'a> {
    pub client_id: &'a str,
    pub client_name: &'a str,
    pub redirect_uri: &'a str,
    pub code: HashedSecret,
    pub code_challenge: &'a str,
}

/// The agents that the caller may connect a client to: their own, then their publishers'.
pub async fn choices(cx: &Cx) -> Result<Vec<AgentChoice>> {
    let caller = manager(cx)?;
    let owned = caller.memberships.iter().filter(|place| place.role == Role::Owner);
    let holders = if caller.is_operator() {
        "BETWEEN :prefix AND :prefix || '~'"
    } else {
        "IN (SELECT value FROM json_each(:holders))"
    };
    let skills = "(SELECT count(*) FROM agent_skills WHERE agent_id = a.id) AS skills";
    let select = sql!(
        "SELECT '' AS holder, name, {skills} FROM agents a WHERE account_id = :account
         UNION ALL SELECT o.name, a.name || '@' || substr(o.name, length(:prefix) + 1), {skills}
         FROM accounts o CROSS JOIN agents a ON a.account_id = o.id WHERE o.name {holders}
         ORDER BY 1, 2 LIMIT :most",
        prefix = machines::agents_of(""),
        holders = Vec::from_iter(owned.map(|place| machines::agents_of(&place.publisher))),
        most = AGENT_CHOICES,
    );
    cx.db().all(select).await
}

/// Stores a connection, together with `also`. It expires or is revoked with the caller's token,
/// even if the agent is a publisher's.
pub async fn connect(cx: &Cx, agent: &str, new: NewConnection<'_>, also: Sql) -> Result<()> {
    let caller = manager(cx)?;
    let (owner, Row { id, agent }) = find(cx, agent).await?;
    let agent = owner.agent(&agent.name);
    let most = CONNECTIONS_PER_AGENT;
    let has_room = sql!(
        "SELECT count(*) < :most FROM connections c WHERE agent_id = :id",
        most = most,
        id = id
    );
    let insert = sql!(
        "INSERT INTO connections (agent_id, approved_by, parent_id, operator_hash, client_id,
           client_name, redirect_uri, code_hash, code_challenge, created_at, expires_at, ends_at)
         VALUES (:id, :account, :parent, :operator_hash, :client_id,
           :client_name, :redirect_uri, :code, :code_challenge, :now, :expires_at, :ends_at)",
        id = id,
        parent = caller.token(),
        operator_hash = cx.settings().operator_token.as_ref().filter(|_| caller.is_operator()),
        client_id = new.client_id,
        client_name = new.client_name,
        redirect_uri = new.redirect_uri,
        code = new.code,
        code_challenge = new.code_challenge,
        expires_at = caller.expiry(Some(cx.now().plus(CODE_SECONDS))),
        ends_at = caller.expiry(None),
    );
    let has_room = live(cx.settings(), has_room);
    let manages = sql!("{STILL_MANAGES}", id = id, operator = OPERATOR);
    let mut batch = vec![manages.or_abort(), has_room.clone().or_abort(), insert, also];
    batch.extend(recording(&agent, event("agent.connect", &agent).detail(new.client_name)));
    match cx.db().batch(batch).await {
        Err(Error::Conflict) if cx.db().value::<u8>(has_room).await? == Some(0) => {
            Err(Error::TooMany { most, things: "connections for an agent" })
        }
        outcome => outcome.map(drop),
    }
}

pub async fn connections(cx: &Cx, agent: &str, query: &PageQuery) -> Result<Page<Connection>> {
    let select = sql!(
        "SELECT c.id AS cursor, c.id, c.client_name, c.client_id, c.redirect_uri,
           p.name AS approved_by, c.created_at, c.last_used_at, c.expires_at
         FROM connections c JOIN accounts p ON p.id = c.approved_by
         WHERE c.agent_id = :id AND c.id < :before",
        id = find(cx, agent).await?.1.id,
    );
    let in_order = |select: &str| format!("{select} ORDER BY c.id DESC LIMIT :limit");
    page(cx, live(cx.settings(), select).within(in_order), query).await
}

/// Revokes a connection. Its tokens stop working at once.
pub async fn disconnect(cx: &Cx, agent: &str, id: Id) -> Result<()> {
    manager(cx)?;
    let (owner, Row { id: agent_id, agent }) = find(cx, agent).await?;
    let select = sql!(
        "SELECT client_name FROM connections WHERE id = :id AND agent_id = :agent_id",
        id = id,
        agent_id = agent_id,
    );
    let client: String = cx.db().value(select).await?.ok_or(Error::NotFound)?;
    let batch = disconnecting(id, &owner.agent(&agent.name), &client, &cx.signed_in()?.name);
    cx.db().batch(batch).await.map(drop)
}

/// Deletes a connection, and logs that as an action of the account `by`.
pub fn disconnecting(id: Id, agent: &AgentRef, detail: &str, by: &str) -> Vec<Sql> {
    let mut batch = vec![sql!("DELETE FROM connections WHERE id = :id", id = id)];
    batch.extend(recording(agent, event("agent.disconnect", agent).detail(detail).by(by)));
    batch
}
