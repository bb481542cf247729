//! Signing in to the site, and out.

use skillpin_api::Viewer;

use super::rate::{self, Action};
use super::tokens::NewCredential;
use crate::auth::{Kind, Secret};
use crate::error::{Error, Result};
use crate::http::Cx;
use crate::storage::{Sql, sql};

/// Opens a session that allows what `token` allows, and that ends no later.
pub async fn sign_in(cx: &Cx, token: &str) -> Result<Viewer> {
    rate::count(cx, Action::SignIn).await?;
    let holder = cx.holder(Kind::Token, &Secret::new(token)).await?.ok_or(Error::InvalidToken)?;
    let mut session = NewCredential::session(cx, &holder.name, &holder.scopes);
    if let Some(token) = &holder.credential {
        session.parent = Some(token.id);
        session.expires_at = session.expires_at.into_iter().chain(token.expires_at.clone()).min();
    }
    let (secret, opening) = session.issue(cx);
    cx.db().batch(vec![ending(cx), opening]).await?;
    cx.set_session(Some(secret));
    Ok(holder.viewer())
}

pub async fn sign_out(cx: &Cx) -> Result<()> {
    cx.db().run(ending(cx)).await?;
    cx.set_session(None);
    Ok(())
}

/// Ends the session that the request came with, if it has one.
pub(super) fn ending(cx: &Cx) -> Sql {
    let id = cx.caller().and_then(|caller| Some(caller.credential.as_ref()?.id));
    sql!("DELETE FROM credentials WHERE id = :id AND kind = 'session'", id = id)
}
