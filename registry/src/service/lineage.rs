//! What ends with a token: its sessions, and the tokens, agents' tokens and links that it has made.

use crate::storage::{Id, Sql, sql};

/// SQL: the ids of the credential `root` and of all that descend from it.
pub fn family(root: &str) -> String {
    format!(
        "(WITH RECURSIVE family (id) AS (
            SELECT {root} UNION ALL
            SELECT child.id FROM family CROSS JOIN credentials child ON child.parent_id = family.id
          ) SELECT id FROM family)"
    )
}

/// SQL: the `Dependents` of the token `c`, as JSON.
pub fn dependents() -> String {
    let family = family("c.id");
    let live = "(expires_at > :now) IS NOT 0";
    format!(
        "json_object(
           'sessions', (SELECT count(*) FROM credentials
                        WHERE parent_id IN {family} AND +kind = 'session' AND {live}),
           'tokens', json((SELECT json_group_array(name) FROM credentials
                           WHERE parent_id IN {family} AND kind = 'token' AND {live})),
           'agents', json((SELECT json_group_array(name) FROM agents
                           WHERE parent_id IN {family} AND {live})),
           'invitations', (SELECT count(*) FROM invitations WHERE parent_id IN {family} AND {live}))"
    )
}

/// Hands what the token `:id` has made to the token that made it. Expiries stay as they are.
pub fn keeping() -> [Sql; 3] {
    [("credentials", "kind = 'token'"), ("agents", "1"), ("invitations", "1")].map(
        |(table, which)| {
            sql!(
                "UPDATE {table} SET parent_id = (SELECT parent_id FROM credentials WHERE id = :id)
             WHERE parent_id = :id AND {which}"
            )
        },
    )
}

/// Ends the token `:id`, and all that was made with it.
pub fn ending_token() -> [Sql; 3] {
    let family = family(":id");
    [
        ending_agents(&format!("parent_id IN {family}")),
        // D1 follows a cascade ten deep, so a longer chain could never be revoked.
        sql!("UPDATE credentials SET parent_id = :id WHERE parent_id IN {family}"),
        sql!("DELETE FROM credentials WHERE id = :id"),
    ]
}

/// Ends every way into an account, and all that they have made.
pub fn ending_account(account: Id) -> [Sql; 4] {
    [
        ending_agents("account_id = :holder_id"),
        sql!("DELETE FROM invitations WHERE account_id = :holder_id OR created_by = :holder_id"),
        sql!("UPDATE credentials SET parent_id = NULL WHERE account_id = :holder_id"),
        sql!("DELETE FROM credentials WHERE account_id = :holder_id"),
    ]
    .map(|sql| sql.with("holder_id", &account))
}

/// The hash is replaced too, so that no clock and no later change can bring a token back.
fn ending_agents(which: &str) -> Sql {
    sql!(
        "UPDATE agents SET hash = lower(hex(randomblob(32))),
           expires_at = min(:now, ifnull(expires_at, :now)) WHERE {which}"
    )
}
