//! Signing in to the site and out, and an account's sessions.

use skillpin_api::{Page, PageQuery, Scope, Session, Viewer};

use super::audit::event;
use super::credentials::NewCredential;
use super::paging::page;
use super::rate::{self, Action};
use super::standing;
use crate::auth::{Cx, Kind};
use crate::error::{Error, Result};
use crate::limits::SESSION_SECONDS;
use crate::model::Secret;
use crate::storage::{Id, Sql, sql};

/// Opens a session with the scopes of `token`, which expires no later than the token.
pub async fn sign_in(cx: &Cx, token: &str) -> Result<(Viewer, Secret)> {
    rate::count(cx, Action::SignIn).await?;
    let holder =
        cx.find_caller(Kind::Token, &Secret::new(token)).await?.ok_or(Error::InvalidToken)?;
    if holder.job.is_some() {
        return Err(Error::bad_request("A CI job's token does not sign in to the site."));
    } else if let Some(it) = &holder.standing {
        standing::require(cx.registry(), it.person).await?;
    }
    let mut session = NewCredential::session(cx, &holder.name, &holder.scopes);
    session.parent.id = holder.token();
    session.expires_at = holder.expiry(Some(cx.now().plus(SESSION_SECONDS)));
    let (secret, opening) = session.issue(cx);
    cx.db().batch(vec![ending(cx), opening]).await?;
    Ok((holder.viewer(cx.settings()), secret))
}

pub async fn sign_out(cx: &Cx) -> Result<()> {
    cx.db().run(ending(cx)).await.map(drop)
}

/// Deletes the caller's session, if they are using one.
pub(super) fn ending(cx: &Cx) -> Sql {
    sql!("DELETE FROM credentials WHERE id = :id AND kind = 'session'", id = cx.credential())
}

pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<Session>> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let select = sql!(
        r#"SELECT c.id AS cursor, c.id, c.name AS browser, t.name AS token, c.created_at,
             c.expires_at, c.id IS :current AS "current:bool"
           FROM credentials c LEFT JOIN credentials t ON t.id = c.parent_id
           WHERE c.account_id = :account AND c.kind = 'session' AND +c.expires_at > :now
             AND c.id < :before ORDER BY c.id DESC LIMIT :limit"#,
        current = cx.credential(),
    );
    page(cx, select, query).await
}

/// Revokes a session. Tokens and invitations that were created in it stay valid.
pub async fn end(cx: &Cx, id: Id) -> Result<()> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let own = "FROM credentials WHERE id = :id AND account_id = :account AND kind = 'session'";
    let mut batch =
        vec![sql!("EXISTS (SELECT 1 {own})", id = id).or_abort(), sql!("DELETE {own}", id = id)];
    batch.extend(event("session.end", id).for_publisher(None));
    cx.db().batch(batch).await.map(drop).map_err(|error| error.on_conflict(Error::NotFound))
}
