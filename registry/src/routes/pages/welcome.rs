//! Signing in and out, signing up, and using a one-time link.

use serde::Deserialize;
use skillpin_api::{Join, Viewer};
use skillpin_web::{Done, FormResult, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{render, visit};
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::service::join::{self, CredentialsToIssue};
use crate::service::{invitations, registry, sessions};

/// Where to redirect after sign-in. The form passes it in its URL.
#[derive(Default, Deserialize)]
#[serde(default)]
struct NextUrl {
    next: String,
}

pub async fn sign_in_page(req: &Request, visit: Visit) -> Result<Reply> {
    let NextUrl { next } = req.query()?;
    render(&visit, |visit| pages::sign_in(visit, &registry::info(req), &next))
}

pub async fn sign_in(req: &Request, fields: &Fields) -> Result<Next> {
    let NextUrl { next } = req.query()?;
    let (_, session) = sessions::sign_in(req, fields.get("token")).await?;
    req.set_session(Some(session));
    Ok(Next::Reply(Reply::redirect(paths::on_this_site(&next))))
}

pub async fn sign_out(req: &Request, _: &Fields) -> Result<Next> {
    sessions::sign_out(req).await?;
    req.set_session(None);
    Ok(Next::Reply(Reply::redirect(paths::CATALOG)))
}

pub async fn sign_up_page(req: &Request, visit: Visit) -> Result<Reply> {
    if !registry::info(req).open_sign_up {
        return Err(Error::SignUpClosed);
    }
    render(&visit, pages::sign_up)
}

pub async fn sign_up(req: &Request, fields: &Fields) -> Result<Next> {
    join(req, Join { invitation: None, ..fields.parse()? }).await
}

pub async fn invitation(req: &Request, visit: Visit) -> Result<Reply> {
    let invitation = invitations::preview(req, req.param("secret")).await?;
    let makes_accounts = join::makes_accounts(req, &invitation);
    render(&visit, |visit| pages::invitation(visit, &invitation, makes_accounts))
}

pub async fn accept(req: &Request, fields: &Fields) -> Result<Next> {
    join(req, Join { invitation: Some(req.param("secret").to_owned()), ..fields.parse()? }).await
}

async fn join(req: &Request, wanted: Join) -> Result<Next> {
    let (joined, session) = join::join(req, &wanted, CredentialsToIssue::Cookie).await?;
    if session.is_some() {
        req.set_session(session);
    }
    let onward =
        joined.membership.map_or(paths::CATALOG.into(), |it| paths::publisher(&it.publisher));
    let Some(token) = joined.token else { return Ok(Next::done(Done::Joined, &onward)) };

    // The new cookie is not sent until the next request, so set this page's viewer explicitly.
    let viewer = Viewer { name: joined.account.clone(), ..Viewer::default() };
    let visit = Visit { viewer: Some(viewer), ..visit(req, Some(FormResult::NewToken(token))) };
    render(&visit, |visit| pages::welcome(visit, &joined.account, &onward)).map(Next::Reply)
}
