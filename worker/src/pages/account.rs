//! The signed-in account's own pages and forms.

use skillpin_api::{NewToken, RequestQuery, Scope};
use skillpin_web::{Done, Outcome, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render, signed_in};
use crate::error::Result;
use crate::http::{Cx, Reply};
use crate::service;

pub async fn publishers(_: &Cx, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    render(&visit, |visit| pages::account::publishers(visit, viewer))
}

pub async fn make_publisher(cx: &Cx, fields: &Fields) -> Result<Next> {
    let publisher = service::publishers::create(cx, &fields.parse()?).await?;
    Ok(Next::done(Done::PublisherMade, &paths::publisher(&publisher.name)))
}

pub async fn tokens(cx: &Cx, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let tokens = service::tokens::list(cx, &paging(cx, "cursor")).await?;
    let sessions = service::sessions::list(cx, &paging(cx, "sessions")).await?;
    let limit = cx.signed_in()?.expiry(None);
    render(&visit, |visit| {
        pages::account::tokens(visit, viewer, &tokens, &sessions, limit.as_deref())
    })
}

pub async fn make_token(cx: &Cx, fields: &Fields) -> Result<Next> {
    let ticked = |scope: &Scope| fields.all("scope").any(|id| id == scope.id());
    let wanted = NewToken {
        name: fields.get("name").to_owned(),
        scopes: Scope::ALL.iter().copied().filter(ticked).collect(),
        expires_in: fields.number("expires_in")?,
    };
    Ok(Next::Show(Outcome::NewToken(service::tokens::create(cx, &wanted).await?.token)))
}

pub async fn revoke_token(cx: &Cx, fields: &Fields) -> Result<Next> {
    service::tokens::revoke(cx, cx.number("id")?, fields.parse()?).await?;
    Ok(Next::done(Done::TokenRevoked, paths::TOKENS))
}

pub async fn end_session(cx: &Cx, _: &Fields) -> Result<Next> {
    service::sessions::end(cx, cx.number("id")?).await?;
    Ok(Next::done(Done::SessionEnded, paths::TOKENS))
}

pub async fn requests(cx: &Cx, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let query = RequestQuery { page: paging(cx, "cursor"), ..RequestQuery::default() };
    let sent = service::requests::sent(cx, &query).await?;
    render(&visit, |visit| pages::account::requests(visit, viewer, &sent))
}

pub async fn activity(cx: &Cx, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let events = service::audit::own(cx, &paging(cx, "cursor")).await?;
    render(&visit, |visit| pages::account::activity(visit, viewer, &events))
}

pub async fn people(cx: &Cx, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let accounts = service::accounts::list(cx, &paging(cx, "cursor")).await?;
    let links = service::invitations::list(cx, None, &paging(cx, "invitations")).await?;
    render(&visit, |visit| pages::account::people(visit, viewer, &accounts, &links))
}

pub async fn set_disabled(cx: &Cx, fields: &Fields) -> Result<Next> {
    let account = service::accounts::update(cx, cx.param("account"), &fields.parse()?).await?;
    let news = if account.disabled_at.is_some() { Done::Disabled } else { Done::Enabled };
    Ok(Next::done(news, paths::PEOPLE))
}

pub async fn invite(cx: &Cx, fields: &Fields) -> Result<Next> {
    let link = service::invitations::create(cx, &fields.parse()?).await?;
    Ok(Next::Show(Outcome::NewLink(link.url)))
}

pub async fn withdraw(cx: &Cx, _: &Fields) -> Result<Next> {
    service::invitations::revoke(cx, cx.number("id")?).await?;
    Ok(Next::done(Done::LinkWithdrawn, paths::PEOPLE))
}
