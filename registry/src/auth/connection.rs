//! MCP clients that have signed in by OAuth. Each calls as the agent that its person picked.

use serde::Deserialize;

use super::{Caller, OPERATOR, Standing};
use crate::error::Result;
use crate::model::Secret;
use crate::settings::Settings;
use crate::state::Registry;
use crate::storage::{Id, Sql, sql};
use crate::time::{MINUTE, Time};

/// What a connection's access token starts with.
pub const TOKEN_PREFIX: &str = "sko";

/// Narrows `select`, which must end with its `WHERE` clause, to the connections `c` that still hold.
/// All else that ends a connection deletes it.
pub fn live(settings: &Settings, select: Sql) -> Sql {
    let holds = "+c.expires_at > :now
        AND (c.approved_by <> :operator OR c.operator_hash = :operator_hash)";
    let select = select.with("operator", &OPERATOR).with("operator_hash", &settings.operator_token);
    select.within(|select| format!("{select} AND {holds}"))
}

/// Looks up the connection that has this access token. Nothing is cached.
pub async fn find_caller(
    registry: &Registry,
    now: Time,
    secret: &Secret,
) -> Result<Option<Caller>> {
    #[derive(Deserialize)]
    struct Row {
        id: Id,
        last_used_at: Option<String>,
        agent: Id,
        account: Id,
        owner: String,
        standing: Option<Standing>,
    }
    let db = registry.db(now, None);
    let standing = Standing::column("c.approved_by");
    let lookup = sql!(
        "SELECT c.id, c.last_used_at, a.id AS agent, o.id AS account, o.name AS owner, {standing}
         FROM connections c JOIN agents a ON a.id = c.agent_id JOIN accounts o ON o.id = a.account_id
         WHERE c.access_hash = :hash AND c.access_expires_at > :now AND o.disabled_at IS NULL",
        hash = secret.hash(),
    );
    let Some(row) = db.first::<Row>(live(&registry.settings, lookup)).await? else {
        return Ok(None);
    };
    if row.last_used_at < Some(now.minus(MINUTE).text()) {
        let used = [("connections", row.id), ("agents", row.agent)].map(|(table, id)| {
            sql!("UPDATE {table} SET last_used_at = :now WHERE id = :id", id = id)
        });
        db.batch_or_log("last_used", used.into()).await;
    }
    Ok(Some(Caller::agent(row.agent, row.account, row.owner, row.standing)))
}
