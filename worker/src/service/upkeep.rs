//! Clearing away what has expired or been abandoned. It runs every hour.

use super::agents::expiring_loads;
use crate::entry::App;
use crate::error::Result;
use crate::limits::CLAIM_SECONDS;
use crate::storage::{Bucket, Db, Object, Spool, sql};
use crate::time::Time;

/// The most objects that R2 removes in one call.
const OBJECTS_PER_CALL: usize = 1000;

pub async fn run(app: &App) -> Result<()> {
    let now = Time::now();
    let db = app.database.at(now, None);
    db.batch(vec![
        sql!("DELETE FROM credentials WHERE kind = 'session' AND expires_at <= :now"),
        sql!("DELETE FROM invitations WHERE expires_at <= :now"),
        sql!("DELETE FROM replies WHERE expires_at <= :now"),
        sql!("DELETE FROM rate_limits WHERE resets_at <= :now"),
        expiring_loads(now),
        sql!(
            "DELETE FROM packages WHERE claimed_at < :then",
            then = now.minus(CLAIM_SECONDS).text()
        ),
    ])
    .await?;
    remove_discarded(db, &app.bucket).await?;
    Spool::remove_abandoned(&app.bucket, now).await
}

/// An object is forgotten only after it is gone, so this can be cut off at any point.
pub(super) async fn remove_discarded(db: Db<'_>, bucket: &Bucket) -> Result<()> {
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
