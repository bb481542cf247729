//! A publisher's CI identities.

use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::service;

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let name = req.param("publisher");
    let identities = service::ci::list(req, name, &paging(req, "cursor")).await?;
    let publisher = service::publishers::get(req, name).await?;
    render(&visit, |visit| pages::publisher::ci(visit, &publisher, &identities))
}

pub async fn make(req: &Request, fields: &Fields) -> Result<Next> {
    service::ci::create(req, req.param("publisher"), &fields.parse()?).await?;
    Ok(Next::done(Done::Saved, &paths::team(req.param("publisher"), "ci")))
}

pub async fn remove(req: &Request, _: &Fields) -> Result<Next> {
    service::ci::remove(req, req.param("publisher"), req.param("identity")).await?;
    Ok(Next::done(Done::Deleted, &paths::team(req.param("publisher"), "ci")))
}
