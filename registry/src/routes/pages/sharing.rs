//! Requests for access, and grants.

use skillpin_api::{Grantee, NewGrant, OtherAccess, RequestQuery, SetGrantQuery};
use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use super::skill::{back, named, pending};
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::service;

pub async fn request(req: &Request, fields: &Fields) -> Result<Next> {
    service::requests::create(req, &named(req), &fields.parse()?).await?;
    Ok(back(req, "", Done::Requested))
}

pub async fn access(req: &Request, visit: Visit) -> Result<Reply> {
    let skill = named(req);
    let grants = service::grants::list(req, &skill, &paging(req, "cursor")).await?;
    let detail = service::catalog::detail(req, &skill, None).await?;
    let waiting = pending(req, &detail, paging(req, "requests")).await?;
    let query = SetGrantQuery { set: None, skill: Some(skill.name), page: paging(req, "wider") };
    let wider = service::sets::grants::list(req, &skill.publisher, &query).await?;
    render(&visit, |visit| pages::skill::access(visit, &detail, &waiting, &grants, &wider))
}

pub async fn grant_request(req: &Request, fields: &Fields) -> Result<Next> {
    service::requests::grant(req, req.number("id")?, &fields.parse()?).await?;
    Ok(back(req, "/access", Done::Granted))
}

pub async fn decline_request(req: &Request, _: &Fields) -> Result<Next> {
    service::requests::decline(req, req.number("id")?).await?;
    Ok(back(req, "/access", Done::Declined))
}

pub async fn grant(req: &Request, fields: &Fields) -> Result<Next> {
    let grant =
        NewGrant { to: Grantee::parse(fields.get("to")), version: fields.number("version")? };
    service::grants::create(req, &named(req), &grant).await?;
    Ok(back(req, "/access", Done::Granted))
}

pub async fn revoke(req: &Request, _: &Fields) -> Result<Next> {
    let others = service::grants::revoke(req, &named(req), req.number("id")?).await?;
    Ok(back(req, "/access", revoked(&others)))
}

/// What to say after a revoke that leaves the `others`.
pub fn revoked(others: &[OtherAccess]) -> Done {
    match others.first() {
        None => Done::GrantRevoked,
        Some(OtherAccess::Open) => Done::RevokedButOpen,
        Some(OtherAccess::Membership) => Done::RevokedButMember,
        Some(_) => Done::RevokedButGranted,
    }
}

/// The requests for all of a publisher's skills.
pub async fn inbox(req: &Request, visit: Visit) -> Result<Reply> {
    let name = req.param("publisher");
    let query = RequestQuery { page: paging(req, "cursor"), ..RequestQuery::default() };
    let received = service::requests::received(req, name, &query).await?;
    let publisher = service::publishers::get(req, name).await?;
    render(&visit, |visit| pages::publisher::requests(visit, &publisher, &received))
}

pub async fn grant_in_inbox(req: &Request, fields: &Fields) -> Result<Next> {
    service::requests::grant(req, req.number("id")?, &fields.parse()?).await?;
    Ok(to_inbox(req, Done::Granted))
}

pub async fn decline_in_inbox(req: &Request, _: &Fields) -> Result<Next> {
    service::requests::decline(req, req.number("id")?).await?;
    Ok(to_inbox(req, Done::Declined))
}

fn to_inbox(req: &Request, news: Done) -> Next {
    Next::done(news, &paths::team(req.param("publisher"), "requests"))
}
