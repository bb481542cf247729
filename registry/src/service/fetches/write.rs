//! Writes the pending fetches in one transaction.

use serde::Serialize;

use crate::auth::access::{MEMBER, readable};
use crate::state::Registry;
use crate::storage::{Fetched, Sql, Tally, sql};

/// Keeps a statement's JSON far below D1's limit on a value.
const ROWS_PER_STATEMENT: usize = 1000;

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    fetched: &'a Fetched,
    count: u64,
    first: String,
    last: String,
}

/// After a failure they stay pending. If only the reply was lost they are then counted twice, which
/// is better than missing a name.
pub async fn write_pending(registry: &Registry) {
    let (tallies, dropped) = registry.fetches.take();
    let (log, runtime) = (&registry.ports.log, &registry.ports.runtime);
    if dropped > 0 {
        log.warn("fetches", &format!("{dropped} were not recorded, since too many were waiting"));
    }
    let batch = tallies.chunks(ROWS_PER_STATEMENT).map(inserting).collect();
    if let Err(error) = registry.db(runtime.now(), None).batch(batch).await {
        log.error("fetches", &error);
        registry.fetches.put_back(tallies, runtime.now());
    }
}

/// A request for a digest counts for one of the versions that have it. In order of weight, that is
/// one which the fetcher may read, of the skill that they named, that is still served, of their own
/// publisher, and the oldest. So publishing a copy of a skill does not show who fetches the original.
fn inserting(tallies: &[(Fetched, Tally)]) -> Sql {
    let rows: Vec<_> = (tallies.iter())
        .map(|(fetched, Tally { count, first, last })| Row {
            fetched,
            count: *count,
            first: first.text(),
            last: last.text(),
        })
        .collect();
    let (readable, member) = (readable("w.account"), MEMBER.replace(":account", "w.account"));
    let named = "((p.name = w.publisher AND s.name = w.skill) IS 1)";
    // SQLite takes the other columns from the row that `max` picks.
    sql!(
        "WITH w AS MATERIALIZED (
           SELECT key, value AS tally, value ->> 'digest' AS digest, value ->> 'account' AS account,
             value ->> 'served' AS served, value ->> 'number' AS number,
             value ->> '$.skill.publisher' AS publisher, value ->> '$.skill.name' AS skill
           FROM json_each(:rows)),
         chosen AS MATERIALIZED (
           SELECT w.tally, w.account, v.skill_id, v.id AS version_id,
             max(((8 * {readable} + 4 * {named} + 2 * (v.package_id NOT NULL AND NOT v.blocked)
                   + {member}) << 40) - v.id)
           FROM w CROSS JOIN versions v ON v.digest = w.digest
           CROSS JOIN skills s ON s.id = v.skill_id CROSS JOIN publishers p ON p.id = s.publisher_id
           WHERE v.id = ifnull(w.served, v.id) AND (w.number IS NULL OR v.number = w.number AND {named})
           GROUP BY w.key)
         INSERT INTO fetches (skill_id, version_id, account_id, agent, count, first_at, last_at)
         SELECT skill_id, version_id, account, iif(tally ->> 'agent' IS NULL, '',
             ifnull((SELECT name FROM agents WHERE id = tally ->> 'agent'), '(deleted)')),
           tally ->> 'count', tally ->> 'first', tally ->> 'last'
         FROM chosen WHERE 1 ORDER BY tally ->> 'first'
         ON CONFLICT DO UPDATE SET count = count + excluded.count,
           first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at)",
        rows = rows,
    )
}
