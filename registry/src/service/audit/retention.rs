//! Removes the events that are older than the operator wants to keep.

use crate::auth::OPERATOR;
use crate::error::Result;
use crate::limits::EXPIRED_EVENTS;
use crate::state::Registry;
use crate::storage::sql;
use crate::time::{DAY, Time};

/// Removes some of them, and returns whether more are waiting.
pub async fn expire(registry: &Registry, now: Time) -> Result<bool> {
    let Some(days) = registry.settings.audit_days else { return Ok(false) };
    let expired = "(SELECT id FROM audit_events WHERE at < :oldest ORDER BY at, id LIMIT :most)";
    let batch = [
        // SQLite would use the ids again if the newest event went, so one takes its place.
        sql!(
            "INSERT INTO audit_events (at, actor_id, action, subject, detail)
             SELECT :now, {OPERATOR}, 'audit.expire', 'the audit log', :age FROM audit_events
             WHERE id = (SELECT max(id) FROM audit_events) AND at < :oldest",
            age = format!("{days} day{}", if days.get() == 1 { "" } else { "s" }),
        ),
        sql!("DELETE FROM audit_readers WHERE event_id IN {expired}"),
        sql!("DELETE FROM audit_events WHERE id IN {expired}"),
        sql!("SELECT 1 FROM audit_events WHERE at < :oldest LIMIT 1"),
    ];
    let oldest = now.minus(DAY.saturating_mul(days.get().into())).text();
    let batch = batch.map(|sql| sql.with("oldest", &oldest).with("most", &EXPIRED_EVENTS));
    Ok(registry.db(now, None).batch(batch.into()).await?.value::<u8>()?.is_some())
}
