//! A publisher's sets, and its grants for sets and for all of its skills.

use skillpin_api::{Grantee, NewLink, NewSet, NewSetGrant, SetGrantQuery, SetRef};
use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use super::sharing::revoked;
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::model::handle;
use crate::service::{publishers, sets};

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let publisher = publishers::get(req, req.param("publisher")).await?;
    let all = sets::list(req, &publisher.name, &paging(req, "cursor")).await?;
    render(&visit, |visit| pages::publisher::sets(visit, &publisher, &all))
}

pub async fn show(req: &Request, visit: Visit) -> Result<Reply> {
    let set = sets::get(req, req.param("publisher"), req.param("set")).await?;
    let publisher = publishers::get(req, &set.publisher).await?;
    let mut grants = None;
    if pages::publisher::may_manage(&visit, &publisher) {
        let query =
            SetGrantQuery { set: Some(set.name.clone()), skill: None, page: paging(req, "cursor") };
        grants = Some(sets::grants::list(req, &publisher.name, &query).await?);
    }
    render(&visit, |visit| pages::publisher::set(visit, &set, grants.as_ref()))
}

pub async fn make(req: &Request, fields: &Fields) -> Result<Next> {
    let wanted = NewSet { name: fields.get("name").into(), skills: Vec::new() };
    let set = sets::create(req, req.param("publisher"), &wanted).await?;
    Ok(Next::done(Done::Saved, &paths::set(&set.reference())))
}

pub async fn link(req: &Request, fields: &Fields) -> Result<Next> {
    let (publisher, typed) = (req.param("publisher"), fields.get("skill"));
    let skill = if typed.contains('/') { typed.into() } else { format!("@{publisher}/{typed}") };
    let version = fields.number("version")?;
    let wanted = NewLink { skill, follow: version.is_none(), version, digest: None };
    sets::link(req, publisher, req.param("set"), &[wanted]).await?;
    Ok(back(req, Done::Saved))
}

pub async fn unlink(req: &Request, _: &Fields) -> Result<Next> {
    sets::unlink(req, req.param("publisher"), req.param("set"), req.param("skill")).await?;
    Ok(back(req, Done::LeftSet))
}

pub async fn delete(req: &Request, _: &Fields) -> Result<Next> {
    sets::delete(req, req.param("publisher"), req.param("set")).await?;
    Ok(Next::done(Done::Deleted, &paths::team(req.param("publisher"), "sets")))
}

pub async fn grants(req: &Request, visit: Visit) -> Result<Reply> {
    let query = SetGrantQuery { page: paging(req, "cursor"), ..SetGrantQuery::default() };
    let all = sets::grants::list(req, req.param("publisher"), &query).await?;
    let publisher = publishers::get(req, req.param("publisher")).await?;
    render(&visit, |visit| pages::publisher::grants(visit, &publisher, &all))
}

pub async fn grant(req: &Request, fields: &Fields) -> Result<Next> {
    let set = req.optional_param("set").map(Into::into);
    let wanted = NewSetGrant { to: Grantee::parse(fields.get("to")), set };
    sets::grants::create(req, req.param("publisher"), &wanted).await?;
    Ok(back(req, Done::Granted))
}

pub async fn revoke(req: &Request, _: &Fields) -> Result<Next> {
    let others = sets::grants::revoke(req, req.param("publisher"), req.number("id")?).await?;
    Ok(back(req, revoked(&others)))
}

/// Leads to the set that the path names, or else to the publisher's grants.
fn back(req: &Request, news: Done) -> Next {
    let publisher = handle(req.param("publisher"));
    let path = match req.optional_param("set") {
        Some(set) => paths::set(&SetRef { publisher, set: Some(handle(set)) }),
        None => paths::team(&publisher, "grants"),
    };
    Next::done(news, &path)
}
