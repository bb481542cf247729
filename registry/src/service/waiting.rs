//! What waits for the caller's answer, for the site's header.

use skillpin_api::Waiting;

use super::requests;
use crate::auth::{Cx, Permission};
use crate::error::Result;
use crate::storage::sql;

/// The header does not count further, so that a long queue does not slow every page.
const MOST: u32 = 100;

/// Makes no query for a caller who can answer nothing.
pub async fn for_caller(cx: &Cx) -> Result<Vec<Waiting>> {
    let Some(caller) = cx.caller() else { return Ok(Vec::new()) };
    let places = caller.memberships.iter().map(|place| &place.publisher);
    let managed: Vec<_> =
        places.filter(|it| caller.require(Permission::Manage, it).is_ok()).collect();
    let theirs = match caller.require_operator() {
        Ok(_) => "publisher_id > 0",
        Err(_) if managed.is_empty() => return Ok(Vec::new()),
        Err(_) => {
            "publisher_id IN (SELECT id FROM publishers
               WHERE name IN (SELECT value FROM json_each(:managed)))"
        }
    };
    let status = requests::status();
    let select = sql!(
        "WITH w AS MATERIALIZED (
           SELECT 'request' AS kind, publisher_id FROM access_requests r
           WHERE status = 'pending' AND {theirs} AND {status} = 'pending'
           UNION ALL SELECT 'review', publisher_id FROM reviews INDEXED BY waiting_reviews
           WHERE status = 'waiting' AND {theirs} AND author_id <> :account LIMIT {MOST})
         SELECT p.name AS publisher, w.kind, count(*) AS count
         FROM w CROSS JOIN publishers p ON p.id = w.publisher_id GROUP BY 1, 2",
        managed = managed,
    );
    cx.db().all(select).await
}
