//! Signing in and out, signing up, and using a one-time link.

use serde::Deserialize;
use skillpin_api::{Join, Viewer};
use skillpin_web::{Done, Outcome, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{render, visit};
use crate::error::{Error, Result};
use crate::http::{Cx, Reply};
use crate::service::accounts::{self, Handover};
use crate::service::{invitations, registry, sessions};

/// Where to go after the sign-in. The form keeps it in its own address.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Onward {
    next: String,
}

pub async fn sign_in_page(cx: &Cx, visit: Visit) -> Result<Reply> {
    let Onward { next } = cx.query()?;
    render(&visit, |visit| pages::sign_in(visit, &registry::info(cx), &next))
}

pub async fn sign_in(cx: &Cx, fields: &Fields) -> Result<Next> {
    let Onward { next } = cx.query()?;
    sessions::sign_in(cx, fields.get("token")).await?;
    Ok(Next::Reply(Reply::redirect(paths::on_this_site(&next))))
}

pub async fn sign_out(cx: &Cx, _: &Fields) -> Result<Next> {
    sessions::sign_out(cx).await?;
    Ok(Next::Reply(Reply::redirect(paths::CATALOG)))
}

pub async fn sign_up_page(cx: &Cx, visit: Visit) -> Result<Reply> {
    if !registry::info(cx).open_sign_up {
        return Err(Error::SignUpClosed);
    }
    render(&visit, pages::sign_up)
}

pub async fn sign_up(cx: &Cx, fields: &Fields) -> Result<Next> {
    join(cx, Join { invitation: None, ..fields.parse()? }).await
}

pub async fn invitation(cx: &Cx, visit: Visit) -> Result<Reply> {
    let invitation = invitations::preview(cx, cx.param("secret")).await?;
    render(&visit, |visit| pages::invitation(visit, &invitation))
}

pub async fn accept(cx: &Cx, fields: &Fields) -> Result<Next> {
    join(cx, Join { invitation: Some(cx.param("secret").to_owned()), ..fields.parse()? }).await
}

async fn join(cx: &Cx, join: Join) -> Result<Next> {
    let joined = accounts::join(cx, &join, Handover::Cookie).await?;
    let onward =
        joined.membership.map_or(paths::CATALOG.into(), |it| paths::publisher(&it.publisher));
    let Some(token) = joined.token else { return Ok(Next::done(Done::Joined, &onward)) };

    // The new session starts with the next request, but this page is already theirs.
    let viewer = Viewer { name: joined.account.clone(), ..Viewer::default() };
    let visit = Visit { viewer: Some(viewer), ..visit(cx, Some(Outcome::NewToken(token))) };
    render(&visit, |visit| pages::welcome(visit, &joined.account, &onward)).map(Next::Reply)
}
