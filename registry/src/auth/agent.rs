//! Agents as callers. An agent has its owner's read access, limited to the versions in its set.

use serde::Deserialize;

use super::access::linked_version;
use super::{Caller, OPERATOR, Standing};
use crate::error::Result;
use crate::model::Secret;
use crate::state::Registry;
use crate::storage::{Id, sql};
use crate::time::{MINUTE, Time};

/// What an agent's token starts with.
pub const TOKEN_PREFIX: &str = "ska";

/// SQL: the id of the version served to the agent `a` through its link `l` to the skill `s`.
pub fn served() -> String {
    format!("iif(l.ended, NULL, {})", linked_version("a.account_id"))
}

/// SQL: whether the version `v` of the skill `s` is the one served to the agent `:agent_id`.
pub fn is_served() -> String {
    format!(
        "v.id = (SELECT {} FROM agents a JOIN agent_skills l ON l.agent_id = a.id
                 WHERE a.id = :agent_id AND l.name = s.name AND l.skill_id = s.id)",
        served()
    )
}

/// Looks up the agent that has this token. Nothing is cached, so a replaced token fails at once.
pub async fn find_caller(
    registry: &Registry,
    now: Time,
    secret: &Secret,
) -> Result<Option<Caller>> {
    #[derive(Deserialize)]
    struct Row {
        account: Id,
        owner: String,
        last_used_at: Option<String>,
        agent: Id,
        standing: Option<Standing>,
    }
    let db = registry.db(now, None);
    let standing = Standing::column("o.id");
    let lookup = sql!(
        "SELECT a.id AS agent, a.last_used_at, o.id AS account, o.name AS owner, {standing}
         FROM agents a JOIN accounts o ON o.id = a.account_id
         WHERE a.hash = :hash AND (o.id <> :operator OR a.operator_hash = :operator_hash)
           AND o.disabled_at IS NULL AND (a.expires_at > :now) IS NOT 0",
        hash = secret.hash(),
        operator = OPERATOR,
        operator_hash = registry.settings.operator_token,
    );
    let Some(Row { account, owner, last_used_at, agent, standing }) = db.first(lookup).await?
    else {
        return Ok(None);
    };
    if last_used_at < Some(now.minus(MINUTE).text()) {
        let used = sql!("UPDATE agents SET last_used_at = :now WHERE id = :id", id = agent);
        db.batch_or_log("last_used", vec![used]).await;
    }
    Ok(Some(Caller::agent(agent, account, owner, standing)))
}
