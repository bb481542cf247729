//! The signed-in account's own pages and forms.

use skillpin_api::{NewToken, PageQuery, RequestQuery};
use skillpin_web::{Done, FormResult, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render, signed_in};
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::service;

pub async fn publishers(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let places = service::members::places(req, &paging(req, "cursor")).await?;
    render(&visit, |visit| pages::account::publishers(visit, viewer, &places))
}

pub async fn make_publisher(req: &Request, fields: &Fields) -> Result<Next> {
    let publisher = service::publishers::create(req, &fields.parse()?).await?;
    Ok(Next::done(Done::PublisherMade, &paths::publisher(&publisher.name)))
}

pub async fn tokens(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let tokens = service::tokens::list(req, &paging(req, "cursor")).await?;
    let sessions = service::sessions::list(req, &paging(req, "sessions")).await?;
    let limit = req.signed_in()?.expiry(None);
    let identities = service::identities::list(req, &PageQuery::default()).await?.items;
    let providers = service::registry::info(req).providers;
    render(&visit, |visit| {
        let identities = pages::account::identities(viewer, &providers, &identities);
        pages::account::tokens(visit, viewer, &tokens, &sessions, identities, limit.as_deref())
    })
}

pub async fn make_token(req: &Request, fields: &Fields) -> Result<Next> {
    let wanted = NewToken {
        name: fields.get("name").to_owned(),
        scopes: fields.scopes(),
        expires_in: fields.number("expires_in")?,
    };
    Ok(Next::Show(FormResult::NewToken(service::tokens::create(req, &wanted).await?.token)))
}

pub async fn revoke_token(req: &Request, fields: &Fields) -> Result<Next> {
    service::tokens::revoke(req, req.number("id")?, fields.parse()?).await?;
    Ok(Next::done(Done::TokenRevoked, paths::TOKENS))
}

pub async fn end_session(req: &Request, _: &Fields) -> Result<Next> {
    service::sessions::end(req, req.number("id")?).await?;
    Ok(Next::done(Done::SessionEnded, paths::TOKENS))
}

pub async fn requests(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let query = RequestQuery { page: paging(req, "cursor"), ..RequestQuery::default() };
    let sent = service::requests::sent(req, &query).await?;
    render(&visit, |visit| pages::account::requests(visit, viewer, &sent))
}

pub async fn people(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let accounts = service::accounts::list(req, &paging(req, "cursor")).await?;
    let links = service::invitations::list(req, None, &paging(req, "invitations")).await?;
    render(&visit, |visit| pages::account::people(visit, viewer, &accounts, &links))
}

pub async fn set_disabled(req: &Request, fields: &Fields) -> Result<Next> {
    let account = service::accounts::update(req, req.param("account"), &fields.parse()?).await?;
    let news = if account.disabled_at.is_some() { Done::Disabled } else { Done::Enabled };
    Ok(Next::done(news, paths::PEOPLE))
}

pub async fn unlink(req: &Request, _: &Fields) -> Result<Next> {
    service::identities::unlink(req, req.number("id")?).await?;
    Ok(Next::done(Done::IdentityUnlinked, paths::PEOPLE))
}

pub async fn invite(req: &Request, fields: &Fields) -> Result<Next> {
    let link = service::invitations::create(req, &fields.parse()?).await?;
    Ok(Next::Show(FormResult::NewLink(link.url)))
}

pub async fn withdraw(req: &Request, _: &Fields) -> Result<Next> {
    service::invitations::revoke(req, req.number("id")?).await?;
    Ok(Next::done(Done::LinkWithdrawn, paths::PEOPLE))
}
