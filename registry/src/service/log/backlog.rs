//! Enters the versions from before the log, or from a backup.
//!
//! Entering a version twice adds nothing, so the work can stop anywhere, and a version that someone
//! asks about need not wait its turn.

use crate::error::Result;
use crate::limits::LOG_STEP;
use crate::storage::{Db, Sql, sql};

pub async fn step(db: Db<'_>) -> Result<()> {
    let next = "SELECT id FROM versions WHERE id > (SELECT done FROM log_backlog WHERE id = 1)
        ORDER BY id LIMIT :most";
    db.batch(vec![
        sql!("INSERT INTO logged_versions (id) {next}", most = LOG_STEP),
        sql!(
            "UPDATE log_backlog SET done = ifnull((SELECT max(id) FROM ({next})), done) WHERE id = 1",
            most = LOG_STEP,
        ),
        sql!(
            "DELETE FROM log_backlog
             WHERE id = 1 AND done >= ifnull((SELECT max(id) FROM versions), 0)"
        ),
    ])
    .await
    .map(drop)
}

/// Enters the versions whose ids `which` selects, if there is a backlog.
pub(super) async fn out_of_turn(db: Db<'_>, which: Sql) -> Result<()> {
    if db.value::<u64>(sql!("SELECT done FROM log_backlog WHERE id = 1")).await?.is_some() {
        db.run(which.within(|ids| format!("INSERT INTO logged_versions (id) {ids}"))).await?;
    }
    Ok(())
}
