//! The transparency log. Triggers write its entries; see `0014_log.sql`.
//!
//! A change costs one more row and no hashing. The tree catches up when it is next read.

mod backlog;
mod entries;
mod key;
mod proofs;
mod published;
mod tree;

pub use self::entries::{audit_secret, of_publisher, of_version};
pub use self::key::replace as replace_key;
pub use self::proofs::prove;
pub use self::published::{checkpoint, public_key, tile};
use self::tree::State;
use crate::auth::Cx;
use crate::error::Result;
use crate::limits::LOG_STEPS_BY_UPKEEP;
use crate::storage::Db;

/// Makes the key, enters earlier versions and extends the tree. Returns whether work is left.
pub(super) async fn for_upkeep(db: Db<'_>) -> Result<bool> {
    for step in 0..LOG_STEPS_BY_UPKEEP {
        match State::read(db).await? {
            State { restoring: true, .. } => return Ok(false),
            State { seed: None, .. } => drop(key::current(db, None).await?),
            State { size, entries, .. } if size < entries => {
                _ = tree::extend(db, size, step).await?
            }
            State { has_backlog: true, .. } => backlog::step(db).await?,
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Hashes the entries as they are restored, so that the log is ready when the registry opens. A
/// failure is only logged, since the next read or upkeep does the same.
pub(super) async fn keep_up_with_restore(cx: &Cx) {
    let work = async {
        if State::caught_up(cx, 0).await?.has_backlog {
            backlog::step(cx.db()).await?;
        }
        Ok(())
    };
    if let Err(error) = work.await {
        cx.log_error("log", &error);
    }
}
