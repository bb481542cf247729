//! A publisher's named sets of skills.

pub mod grants;
mod manage;
mod read;

use skillpin_api::SetRef;

pub use self::manage::{create, delete, link, unlink};
pub use self::read::{get, list};
use super::grants::{asker_has_grant, revoke_ungranted_requests};
use crate::model::handle;
use crate::storage::{PUBLISHER_ID, Sql, sql};

fn named(publisher: &str, set: Option<&str>) -> SetRef {
    SetRef { publisher: handle(publisher), set: set.map(str::to_ascii_lowercase) }
}

/// Binds `:publisher` and `:set`.
fn bind(set: &SetRef, sql: Sql) -> Sql {
    sql.with("publisher", &set.publisher).with("set", &set.set)
}

fn bind_all(set: &SetRef, batch: Vec<Sql>) -> Vec<Sql> {
    batch.into_iter().map(|sql| bind(set, sql)).collect()
}

/// Brings the publisher's access requests in line with its grants, after a set or a grant changes.
fn settling_requests() -> [Sql; 2] {
    let theirs = format!("r.publisher_id = {PUBLISHER_ID}");
    let has_latest = asker_has_grant("v.id = s.shown_id");
    let granting = sql!(
        "UPDATE access_requests AS r SET status = 'granted', decided_at = :now
         WHERE {theirs} AND +status = 'pending' AND {has_latest}"
    );
    [granting, revoke_ungranted_requests(&theirs)]
}
