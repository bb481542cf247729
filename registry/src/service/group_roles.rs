//! The roles that people have through their groups at an identity provider.
//!
//! A member's role is the higher of what their groups give and what an owner gave them.

use std::collections::BTreeMap;

use serde::Deserialize;
use skillpin_api::{Membership, Role};

use super::audit::event;
use super::members::{self, MEMBER_ID};
use crate::error::Result;
use crate::storage::{Db, PUBLISHER_ID, Sql, sql};

#[derive(Deserialize)]
struct Place {
    publisher: String,
    role: Option<Role>,
    group_role: Option<Role>,
    own_role: Option<Role>,
}

/// Brings an account's memberships in line, given that its identities at `issuers` now give `roles`.
/// A publisher that does not exist is passed over.
pub async fn syncing(
    db: Db<'_>,
    account: &str,
    issuers: &[String],
    roles: &[Membership],
) -> Result<Vec<Sql>> {
    let others = sql!(
        "SELECT value ->> 'publisher' AS publisher, value ->> 'role' AS role
         FROM identities i, json_each(i.roles)
         WHERE account_id = {MEMBER_ID} AND issuer NOT IN (SELECT value FROM json_each(:issuers))",
        member = account,
        issuers = issuers,
    );
    let mut wanted = BTreeMap::new();
    for Membership { publisher, role } in db.all(others).await?.into_iter().chain(roles.to_vec()) {
        wanted.entry(publisher).and_modify(|had| *had = role.max(*had)).or_insert(role);
    }
    let places = sql!(
        "SELECT p.name AS publisher, m.role, m.group_role,
           iif(m.group_role IS NULL, m.role, m.own_role) AS own_role
         FROM publishers p LEFT JOIN members m ON m.publisher_id = p.id AND m.account_id = {MEMBER_ID}
         WHERE p.id IN (
           SELECT publisher_id FROM members WHERE account_id = {MEMBER_ID} AND group_role NOT NULL
           UNION SELECT id FROM publishers WHERE name IN (SELECT key FROM json_each(:wanted)))",
        member = account,
        wanted = wanted,
    );
    let mut batch = Vec::new();
    for place in db.all::<Place>(places).await? {
        let given = wanted.get(&place.publisher).copied();
        if given != place.group_role {
            let bind = |sql: Sql| sql.with("member", account).with("publisher", &place.publisher);
            batch.extend(changing(account, &place, given).into_iter().map(bind));
        }
    }
    Ok(batch)
}

fn changing(account: &str, place: &Place, given: Option<Role>) -> Vec<Sql> {
    let role = given.max(place.own_role);
    let mut batch = match role {
        None => members::leaving(),
        Some(role) => vec![sql!(
            "INSERT INTO members (publisher_id, account_id, role, group_role, own_role, joined_at)
             VALUES ({PUBLISHER_ID}, {MEMBER_ID}, :role, :given, :own, :now)
             ON CONFLICT DO UPDATE SET role = :role, group_role = :given, own_role = :own",
            role = role,
            given = given,
            own = given.and(place.own_role),
        )],
    };
    if role != place.role {
        let name = |role: Option<Role>| role.map_or("", Role::id);
        batch.push(members::withdrawing_links());
        let changed =
            event("member.groups", account).change(name(place.role), name(role)).by(account);
        batch.extend(changed.for_publisher(place.publisher.as_str()));
    }
    batch
}
