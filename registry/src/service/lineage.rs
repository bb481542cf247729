//! Cascading revocation: a token's sessions, and the tokens, agents' tokens, invitations and
//! connections that were created with it.

use crate::storage::{Id, Sql, sql};

/// SQL: the ids of the credential `root` and all of its descendants.
pub fn descendants(root: &str) -> String {
    format!(
        "(WITH RECURSIVE family (id) AS (
            SELECT {root} UNION ALL
            SELECT child.id FROM family CROSS JOIN credentials child ON child.parent_id = family.id
          ) SELECT id FROM family)"
    )
}

/// SQL: the `Dependents` of the token `c`, as JSON.
pub fn dependents() -> String {
    let family = descendants("c.id");
    let live = "(expires_at > :now) IS NOT 0";
    format!(
        "json_object(
           'sessions', (SELECT count(*) FROM credentials
                        WHERE parent_id IN {family} AND +kind = 'session' AND {live}),
           'tokens', json((SELECT json_group_array(name) FROM credentials
                           WHERE parent_id IN {family} AND kind = 'token' AND {live})),
           'agents', json((SELECT json_group_array(name) FROM agents
                           WHERE parent_id IN {family} AND {live})),
           'connections', (SELECT count(*) FROM connections WHERE parent_id IN {family} AND {live}),
           'invitations', (SELECT count(*) FROM invitations WHERE parent_id IN {family} AND {live}))"
    )
}

/// Moves the children of the token `:id`, except sessions, to its parent. Expiries do not change.
pub fn reparent_children() -> [Sql; 4] {
    [("credentials", "kind = 'token'"), ("agents", "1"), ("invitations", "1"), ("connections", "1")]
        .map(|(table, which)| {
            sql!(
                "UPDATE {table} SET parent_id = (SELECT parent_id FROM credentials WHERE id = :id)
             WHERE parent_id = :id AND {which}"
            )
        })
}

/// Revokes the token `:id` and all of its descendants.
pub fn revoke_token() -> [Sql; 3] {
    let family = descendants(":id");
    [
        ending_agents(&format!("parent_id IN {family}")),
        // Flatten the tree first: D1 cascades only ten levels, so a deeper chain would not delete.
        sql!("UPDATE credentials SET parent_id = :id WHERE parent_id IN {family}"),
        sql!("DELETE FROM credentials WHERE id = :id"),
    ]
}

/// Revokes all of an account's tokens, sessions, agents' tokens, invitations and connections.
pub fn revoke_account(account: Id) -> [Sql; 5] {
    [
        ending_agents("account_id = :holder_id"),
        sql!("DELETE FROM invitations WHERE account_id = :holder_id OR created_by = :holder_id"),
        sql!("DELETE FROM connections WHERE approved_by = :holder_id"),
        sql!("UPDATE credentials SET parent_id = NULL WHERE account_id = :holder_id"),
        sql!("DELETE FROM credentials WHERE account_id = :holder_id"),
    ]
    .map(|sql| sql.with("holder_id", &account))
}

/// Expires agents' tokens. It also replaces the hash, so that a wrong clock or a later update
/// cannot revive one.
fn ending_agents(which: &str) -> Sql {
    sql!(
        "UPDATE agents SET hash = lower(hex(randomblob(32))),
           expires_at = min(:now, ifnull(expires_at, :now)) WHERE {which}"
    )
}
