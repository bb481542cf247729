//! The key that signs checkpoints. It is in the database, so a backup carries the log on.

use skillpin_log::{Bytes32, LogSigner};

use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::service::audit::event;
use crate::storage::{Db, RESTORING, sql};

/// The key with the seed that has been `read`. If there was none it makes one, and instances that
/// race to do so all get the first.
pub async fn current(db: Db<'_>, read: Option<Bytes32>) -> Result<LogSigner> {
    if let Some(seed) = read {
        return Ok(LogSigner::new(seed));
    }
    let make = sql!(
        "INSERT OR IGNORE INTO log_key (id, seed) SELECT 1, :seed WHERE NOT {RESTORING}",
        seed = random_seed(),
    );
    let seed =
        db.batch(vec![make, sql!("SELECT seed FROM log_key WHERE id = 1")]).await?.value()?;
    seed.map(LogSigner::new).ok_or(Error::Restoring)
}

/// Returns the new public key. The entries stay as they are.
pub async fn replace(cx: &Cx) -> Result<String> {
    cx.signed_in()?.require_operator()?;
    let seed = random_seed();
    let key = LogSigner::new(seed).key().to_owned();
    let mut batch = vec![sql!("INSERT OR REPLACE INTO log_key VALUES (1, :seed)", seed = seed)];
    batch.extend(event("log.key", "the log").detail(&key).for_publisher(None));
    cx.db().batch(batch).await?;
    Ok(key)
}

fn random_seed() -> Bytes32 {
    let mut seed = Bytes32::default();
    getrandom::fill(&mut seed.0).expect("the runtime has a source of randomness");
    seed
}
