//! Token and session lookup. Nothing is cached, so a revocation applies from the next request.

use super::{Caller, Kind, OPERATOR, Standing};
use crate::error::Result;
use crate::model::Secret;
use crate::state::Registry;
use crate::storage::sql;
use crate::time::{MINUTE, Time};

/// Returns the caller for a secret, if it is a valid, unexpired credential of this kind.
pub async fn find_caller(
    registry: &Registry,
    now: Time,
    kind: Kind,
    secret: &Secret,
) -> Result<Option<Caller>> {
    let (hash, operator_hash) = (secret.hash(), &registry.settings.operator_token);
    if kind == Kind::Token && operator_hash.as_ref() == Some(&hash) {
        return Ok(Some(Caller::operator()));
    }
    let db = registry.db(now, None);
    let standing = Standing::column("a.id");
    let lookup = sql!(
        r#"SELECT c.id, c.kind, c.expires_at, c.last_used_at, c.scopes AS "scopes:json",
             iif(c.kind = 'token', c.id, t.id) AS token,
             iif(c.kind = 'token', c.expires_at, t.expires_at) AS token_expires_at,
             a.id AS account, a.name, c.job AS "job:json", {standing},
             (SELECT json_group_array(json_object('publisher', p.name, 'role', m.role))
              FROM members m JOIN publishers p ON p.id = m.publisher_id
              WHERE m.account_id = a.id) AS "memberships:json"
           FROM credentials c JOIN accounts a ON a.id = c.account_id
           LEFT JOIN credentials t ON t.id = c.parent_id
           WHERE c.hash = :hash AND c.kind = :kind AND a.disabled_at IS NULL
             AND (a.id <> :operator OR c.operator_hash = :operator_hash)"#,
        hash = hash,
        kind = kind,
        operator = OPERATOR,
        operator_hash = operator_hash,
    );
    // Expiry is checked outside the SQL, so that concurrent lookups of one secret are identical and
    // can share a query.
    let expired = |caller: &Caller| {
        let end = caller.credential.as_ref().and_then(|it| it.expires_at.as_ref());
        end.is_some_and(|end| *end <= now.text())
    };
    let caller = db.lookup::<Caller>(lookup).await?.pop().filter(|caller| !expired(caller));

    // Update `last_used_at` at most once a minute, since a write costs more than the read.
    if let Some(token) = caller.as_ref().and_then(|caller| caller.credential.as_ref())
        && token.kind == Kind::Token
        && token.last_used_at < Some(now.minus(MINUTE).text())
    {
        let used = sql!("UPDATE credentials SET last_used_at = :now WHERE id = :id", id = token.id);
        db.batch_or_log("last_used", vec![used]).await;
    }
    Ok(caller)
}
