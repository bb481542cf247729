//! An account's tokens.

use serde::Deserialize;
use skillpin_api::{IssuedToken, NewToken, Page, PageQuery, Revocation, Scope, Token};

use super::audit::event;
use super::credentials::{COLUMNS, NewCredential};
use super::lineage;
use super::paging::page;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::{TOKEN_NAME_CHARS, TOKENS_PER_ACCOUNT};
use crate::model::{Secret, required};
use crate::storage::{Id, Sql, sql};

const OWN: &str = "account_id = :account AND kind = 'token'";
pub(super) const TOO_MANY: Error =
    Error::TooMany { most: TOKENS_PER_ACCOUNT, things: "tokens for an account" };

pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<Token>> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let dependents = lineage::dependents();
    let select = sql!(
        r#"SELECT id AS cursor, {COLUMNS}, {dependents} AS "ends:json" FROM credentials c
           WHERE {OWN} AND id < :before ORDER BY id DESC LIMIT :limit"#
    );
    page(cx, select, query).await
}

pub async fn create(cx: &Cx, wanted: &NewToken) -> Result<IssuedToken> {
    let (secret, batch) = creating(cx, wanted)?;
    let details = cx.db().batch(batch).await.map_err(|error| error.on_conflict(TOO_MANY))?.one()?;
    Ok(IssuedToken { details, token: secret.reveal() })
}

/// Returns a new token's secret, and the statements that store it. They abort if the account has
/// [`TOO_MANY`].
pub(super) fn creating(cx: &Cx, wanted: &NewToken) -> Result<(Secret, Vec<Sql>)> {
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let name = required("token's name", &wanted.name, TOKEN_NAME_CHARS)?;
    let scopes: Vec<_> =
        Scope::ALL.iter().copied().filter(|it| wanted.scopes.contains(it)).collect();
    if scopes.is_empty() {
        return Err(Error::bad_request("A token needs at least one scope."));
    } else if wanted.expires_in == Some(0) {
        return Err(Error::bad_request("A token lasts at least a second, or has no expiry."));
    }
    for scope in &scopes {
        caller.require_scope(*scope)?;
    }

    let mut token = NewCredential::token(&caller.name, name, &scopes);
    token.parent.id = caller.token();
    token.expires_at = caller.expiry(wanted.expires_in.map(|seconds| cx.now().plus(seconds)));
    let (secret, mut batch) = token.issue_audited(cx);
    let most = TOKENS_PER_ACCOUNT;
    batch.insert(
        0,
        sql!("SELECT count(*) < :most FROM credentials WHERE {OWN}", most = most).or_abort(),
    );
    Ok((secret, batch))
}

pub async fn revoke(cx: &Cx, id: Id, how: Revocation) -> Result<()> {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let select = sql!("SELECT name FROM credentials WHERE id = :id AND {OWN}", id = id);
    let Named { name } = cx.db().first(select).await?.ok_or(Error::NotFound)?;
    let mut batch = Vec::new();
    if how.keep {
        batch.extend(lineage::reparent_children());
    }
    if !(how.lock_out || caller.is_operator()) {
        batch.push(another_is_left().or_abort());
    }
    batch.extend(lineage::revoke_token());
    let detail = if how.keep { "keeping what it made" } else { "" };
    batch.extend(event("token.revoke", name).detail(detail).for_teams());
    let batch = batch.into_iter().map(|sql| sql.with("id", &id)).collect();
    cx.db().batch(batch).await.map(drop).map_err(|error| error.on_conflict(Error::LastWayIn))
}

/// SQL: whether revoking the token `:id` is safe from lock-out. If it has `manage` and is
/// unexpired, another token must remain with at least its scopes and lifetime, since a token cannot
/// create a stronger one. An identity is as good as any token.
fn another_is_left() -> Sql {
    let family = lineage::descendants(":id");
    sql!(
        r#"SELECT NOT instr(c.scopes, '"manage"') OR c.expires_at <= :now
           OR EXISTS (SELECT 1 FROM identities WHERE account_id = :account) OR EXISTS (
             SELECT 1 FROM credentials other WHERE {OWN} AND id NOT IN {family}
               AND (other.expires_at IS NULL OR other.expires_at >= c.expires_at)
               AND NOT EXISTS (SELECT 1 FROM json_each(c.scopes) WHERE NOT instr(other.scopes, value)))
           FROM credentials c WHERE c.id = :id"#
    )
}
