//! The trace: a log of what each agent has loaded.

use skillpin_api::{Load, Page, PageQuery};

use super::owner::find;
use crate::auth::{Cx, Permit};
use crate::error::Result;
use crate::service::paging::page;
use crate::storage::{Sql, sql};
use crate::time::{DAY, Time};

/// If the caller is an agent, records each file's path (`None` for the whole package) and size. A
/// failure to record is logged, and does not fail the request.
pub async fn record(cx: &Cx, permit: &Permit<'_>, loaded: &[(Option<&str>, u64)]) {
    let Some((agent, version)) = cx.agent().zip(permit.served) else { return };
    let last = "(SELECT ifnull(max(number), 0) FROM agent_loads WHERE agent_id = :agent_id)";
    let batch = [
        sql!(
            "INSERT INTO agent_loads (agent_id, number, version_id, path, size, at)
             SELECT a.id, {last} + 1 + w.key, :version, w.value ->> 0, w.value ->> 1, :now
             FROM agents a CROSS JOIN json_each(:loaded) w WHERE a.id = :agent_id",
            version = version,
            loaded = loaded,
        ),
        sql!(
            "DELETE FROM agent_loads WHERE agent_id = :agent_id AND number <= {last} - :kept",
            kept = Load::KEPT_PER_AGENT,
        ),
    ];
    cx.db().batch_or_log("trace", batch.map(|sql| sql.with("agent_id", &agent)).into()).await;
}

pub async fn loads(cx: &Cx, agent: &str, query: &PageQuery) -> Result<Page<Load>> {
    let select = sql!(
        "SELECT t.number AS cursor, t.at, p.name AS publisher, s.name, v.number AS version, v.digest,
           t.path AS file, t.size
         FROM agent_loads t CROSS JOIN versions v ON v.id = t.version_id
         CROSS JOIN skills s ON s.id = v.skill_id CROSS JOIN publishers p ON p.id = s.publisher_id
         WHERE t.agent_id = :id AND t.number < :before AND t.at >= :oldest
         ORDER BY t.number DESC LIMIT :limit",
        id = find(cx, agent).await?.1.id,
        oldest = oldest(cx.now()),
    );
    page(cx, select, query).await
}

/// Returns the statement that deletes expired trace entries.
pub fn expiring_loads(now: Time) -> Sql {
    sql!("DELETE FROM agent_loads WHERE at < :oldest", oldest = oldest(now))
}

fn oldest(now: Time) -> String {
    now.minus(Load::KEPT_DAYS * DAY).text()
}
