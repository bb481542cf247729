//! The hourly cleanup of expired and abandoned data.

use super::agents::expiring_loads;
use super::{audit, log, oauth, standing, unread, webhooks};
use crate::auth::Cx;
use crate::error::Result;
use crate::limits::CLAIM_SECONDS;
use crate::state::Registry;
use crate::storage::{Bucket, Db, Object, sql};

/// The most objects that R2 and S3 delete in one call.
const OBJECTS_PER_CALL: usize = 1000;

/// Removes expired rows, and the packages of deleted versions and of interrupted publishes. Then
/// reads some versions that lack their capabilities, extends the log, and returns whether work is left.
pub async fn run(registry: &Registry) -> Result<bool> {
    let now = registry.ports.runtime.now();
    let db = registry.db(now, None);
    registry.deliveries.set(now);
    db.batch(vec![
        sql!("DELETE FROM credentials WHERE kind = 'session' AND expires_at <= :now"),
        sql!("DELETE FROM credentials WHERE job IS NOT NULL AND expires_at <= :now"),
        sql!("DELETE FROM tickets WHERE expires_at <= :now"),
        sql!("DELETE FROM invitations WHERE expires_at <= :now"),
        sql!("DELETE FROM replies WHERE expires_at <= :now"),
        sql!("DELETE FROM rate_limits WHERE resets_at <= :now"),
        expiring_loads(now),
        webhooks::expiring_deliveries(now),
        sql!(
            "DELETE FROM packages WHERE claimed_at < :then",
            then = now.minus(CLAIM_SECONDS).text()
        ),
    ])
    .await?;
    db.batch(oauth::expiring(now)).await?;
    remove_discarded(db, registry.bucket()).await?;
    standing::for_upkeep(registry).await?;
    let is_left = audit::expire(registry, now).await? | unread::for_upkeep(registry).await?;
    Ok(is_left | log::for_upkeep(db).await?)
}

/// Only logs a failure: the packages are already unreachable, and the hourly upkeep retries.
pub(super) async fn remove_discarded_now(cx: &Cx) {
    if let Err(error) = remove_discarded(cx.db(), cx.bucket()).await {
        cx.log_error("discard", &error);
    }
}

/// Deletes discarded packages. Each object goes before its row, so it is safe to interrupt.
async fn remove_discarded(db: Db<'_>, bucket: Bucket<'_>) -> Result<()> {
    loop {
        let select =
            sql!("SELECT id, digest FROM discarded_packages LIMIT :most", most = OBJECTS_PER_CALL);
        let objects: Vec<Object> = db.all(select).await?;
        if objects.is_empty() {
            return Ok(());
        }
        bucket.remove(&objects).await?;
        let ids: Vec<_> = objects.iter().map(|object| object.id).collect();
        db.run(sql!(
            "DELETE FROM discarded_packages WHERE id IN (SELECT value FROM json_each(:ids))",
            ids = ids
        ))
        .await?;
    }
}
