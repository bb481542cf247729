//! A publisher's named sets of skills.

pub mod grants;
mod manage;
mod read;

use skillpin_api::SetRef;

pub use self::manage::{create, delete, link, unlink};
pub use self::read::{get, list};
use crate::auth::access::GRANTED;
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

/// Grants the publisher's waiting requests that a set or a grant has just come to cover.
fn settling_requests() -> Sql {
    let granted = GRANTED.replace(":account", "r.account_id");
    sql!(
        "UPDATE access_requests AS r SET status = 'granted', decided_at = :now
         WHERE r.publisher_id = {PUBLISHER_ID} AND +status = 'pending' AND EXISTS (
           SELECT 1 FROM skills s CROSS JOIN versions v ON v.id = s.shown_id
           WHERE s.id = r.skill_id AND {granted})"
    )
}
