//! Requests for access, and grants.

use skillpin_api::{Grantee, NewGrant, OtherAccess, RequestQuery};
use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use super::skill::{back, named, pending};
use crate::error::Result;
use crate::http::{Cx, Reply};
use crate::service;

pub async fn request(cx: &Cx, fields: &Fields) -> Result<Next> {
    service::requests::create(cx, &named(cx), &fields.parse()?).await?;
    Ok(back(cx, "", Done::Requested))
}

pub async fn access(cx: &Cx, visit: Visit) -> Result<Reply> {
    let skill = named(cx);
    let grants = service::grants::list(cx, &skill, &paging(cx, "cursor")).await?;
    let detail = service::catalog::detail(cx, &skill, None).await?;
    let waiting = pending(cx, &detail, paging(cx, "requests")).await?;
    render(&visit, |visit| pages::skill::access(visit, &detail, &waiting, &grants))
}

pub async fn grant_request(cx: &Cx, fields: &Fields) -> Result<Next> {
    service::requests::grant(cx, cx.number("id")?, &fields.parse()?).await?;
    Ok(back(cx, "/access", Done::Granted))
}

pub async fn decline_request(cx: &Cx, _: &Fields) -> Result<Next> {
    service::requests::decline(cx, cx.number("id")?).await?;
    Ok(back(cx, "/access", Done::Declined))
}

pub async fn grant(cx: &Cx, fields: &Fields) -> Result<Next> {
    let grant =
        NewGrant { to: Grantee::parse(fields.get("to")), version: fields.number("version")? };
    service::grants::create(cx, &named(cx), &grant).await?;
    Ok(back(cx, "/access", Done::Granted))
}

pub async fn revoke(cx: &Cx, _: &Fields) -> Result<Next> {
    let news = match service::grants::revoke(cx, &named(cx), cx.number("id")?).await?.first() {
        None => Done::GrantRevoked,
        Some(OtherAccess::Open) => Done::RevokedButOpen,
        Some(OtherAccess::Membership) => Done::RevokedButMember,
        Some(_) => Done::RevokedButGranted,
    };
    Ok(back(cx, "/access", news))
}

/// The requests for all of a publisher's skills.
pub async fn inbox(cx: &Cx, visit: Visit) -> Result<Reply> {
    let name = cx.param("publisher");
    let query = RequestQuery { page: paging(cx, "cursor"), ..RequestQuery::default() };
    let received = service::requests::received(cx, name, &query).await?;
    let publisher = service::publishers::get(cx, name).await?;
    render(&visit, |visit| pages::publisher::requests(visit, &publisher, &received))
}

pub async fn grant_in_inbox(cx: &Cx, fields: &Fields) -> Result<Next> {
    service::requests::grant(cx, cx.number("id")?, &fields.parse()?).await?;
    Ok(to_inbox(cx, Done::Granted))
}

pub async fn decline_in_inbox(cx: &Cx, _: &Fields) -> Result<Next> {
    service::requests::decline(cx, cx.number("id")?).await?;
    Ok(to_inbox(cx, Done::Declined))
}

fn to_inbox(cx: &Cx, news: Done) -> Next {
    Next::done(news, &paths::team(cx.param("publisher"), "requests"))
}
