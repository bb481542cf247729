//! Works through the versions that an earlier Skillpin stored without their capabilities.
//!
//! Each package is corrected on its own, so the work can stop anywhere and go on later.

use serde::Deserialize;

use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::{READ_BY_REQUEST, READ_BY_UPKEEP};
use crate::ports::WhenFull;
use crate::state::Registry;
use crate::storage::{Id, Object, Runs, Sql, sql};

/// The versions that still have a package, and have not been read.
const UNREAD: &str =
    "SELECT package_id AS id, digest, size FROM versions INDEXED BY unread_versions
    WHERE capabilities IS NULL AND package_id > 0";

#[derive(Deserialize)]
struct Unread {
    #[serde(flatten)]
    object: Object,
    size: u64,
}

/// Reads the next packages. Returns whether another call would get further.
pub(super) async fn for_upkeep(registry: &Registry) -> Result<bool> {
    read(registry, sql!("{UNREAD}"), READ_BY_UPKEEP, WhenFull::Wait).await
}

/// Reads a few packages. A failure is only logged, since an unread version claims nothing.
pub(super) async fn a_few(cx: &Cx) {
    for_request(cx, sql!("{UNREAD}")).await;
}

/// As [`a_few`], for the package of the version with this id.
pub(super) async fn version(cx: &Cx, id: Id) {
    let package = "(SELECT package_id FROM versions WHERE id = :version)";
    for_request(cx, sql!("{UNREAD} AND package_id = {package}", version = id)).await;
}

async fn for_request(cx: &Cx, select: Sql) {
    if let Err(error) = read(cx.registry(), select, READ_BY_REQUEST, WhenFull::Refuse).await {
        cx.log_error("unread", &error);
    }
}

/// Reads the newest packages first, and at least one. A damaged package holds up no other.
async fn read(
    registry: &Registry,
    select: Sql,
    (most, mut room): (usize, u64),
    when_full: WhenFull,
) -> Result<bool> {
    let db = registry.db(registry.ports.runtime.now(), None);
    let newest =
        |all: &str| format!("{all} GROUP BY package_id ORDER BY package_id DESC LIMIT :most");
    let unread: Vec<Unread> = db.all(select.within(newest).with("most", &most)).await?;
    let (is_full_page, mut has_read) = (unread.len() == most, false);
    for Unread { object, size } in unread {
        if has_read && size > room {
            return Ok(true);
        }
        room = room.saturating_sub(size);
        let policy = &registry.settings.policy;
        match Runs::read(db, registry.bucket(), policy, (object, size), when_full).await {
            Ok(_) => has_read = true,
            Err(error @ Error::Internal { .. }) => db.log.error("unread", &error),
            Err(Error::Busy) => return Ok(false),
            Err(error) => return Err(error),
        }
    }
    Ok(is_full_page && has_read)
}
