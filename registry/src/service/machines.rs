//! Accounts that belong to a publisher, for its agents and its CI identities.
//!
//! Each is a member like any other, so access and the logs need no rule of their own for them.
//! Its name has capitals and spaces, which no typed name has, so nobody can name one in a grant, an
//! invitation or a change of role.

use skillpin_api::Role;

use crate::storage::{PUBLISHER_ID, Sql, sql};

/// The account that holds all of a publisher's agents.
pub(super) fn agents_of(publisher: &str) -> String {
    format!("Agents of @{publisher}")
}

/// The account of a publisher's CI identity.
pub(super) fn ci_of(publisher: &str, identity: &str) -> String {
    format!("CI {identity} of @{publisher}")
}

/// Reverses [`agents_of`] and [`ci_of`]: the publisher, and the name of a CI identity.
pub(super) fn parse(account: &str) -> Option<(&str, Option<&str>)> {
    let (what, publisher) = account.rsplit_once(" of @")?;
    Some((publisher, what.strip_prefix("CI ")))
}

/// Creates the account unless it exists, and gives it `role` in the publisher.
pub(super) fn ensuring(account: &str, publisher: &str, role: Role) -> [Sql; 2] {
    [
        sql!(
            "INSERT INTO accounts (name, machine, created_at) VALUES (:machine, 1, :now)
             ON CONFLICT DO NOTHING",
            machine = account,
        ),
        sql!(
            "INSERT INTO members (publisher_id, account_id, role, joined_at)
             VALUES ({PUBLISHER_ID}, (SELECT id FROM accounts WHERE name = :machine), :role, :now)
             ON CONFLICT DO UPDATE SET role = :role",
            machine = account,
            publisher = publisher,
            role = role,
        ),
    ]
}
