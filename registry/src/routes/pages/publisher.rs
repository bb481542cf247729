//! A publisher's pages and forms.

use skillpin_api::{
    ListingQuery, MemberUpdate, NewInvitation, PageQuery, PublisherUpdate, Role, Scope,
};
use skillpin_web::{Done, FormResult, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use crate::auth::Permission;
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::model::handle;
use crate::service;

/// How many sets a publisher's first page names.
const SHOWN_SETS: u32 = 6;

pub async fn skills(req: &Request, visit: Visit) -> Result<Reply> {
    let publisher = service::publishers::get(req, req.param("publisher")).await?;
    let query = ListingQuery { publisher: None, ..req.query()? };
    let theirs = ListingQuery { publisher: Some(publisher.name.clone()), ..query.clone() };
    let found = service::catalog::search(req, &theirs).await?;
    let few = PageQuery { cursor: None, limit: Some(SHOWN_SETS) };
    let sets = service::sets::list(req, &publisher.name, &few).await?;
    render(&visit, |visit| pages::publisher::skills(visit, &publisher, &sets, &query, &found))
}

pub async fn members(req: &Request, visit: Visit) -> Result<Reply> {
    let name = req.param("publisher");
    let members = service::members::list(req, name, &paging(req, "cursor")).await?;
    let publisher = service::publishers::get(req, name).await?;
    let links = if publisher.role == Some(Role::Owner) && visit.has_scope(Scope::Manage) {
        Some(service::invitations::list(req, Some(name), &paging(req, "invitations")).await?)
    } else {
        None
    };
    render(&visit, |visit| pages::publisher::members(visit, &publisher, &members, links.as_ref()))
}

pub async fn set_role(req: &Request, fields: &Fields) -> Result<Next> {
    let (publisher, account) = (req.param("publisher"), req.param("account"));
    let now = service::members::get(req, publisher, account).await?.role;
    if fields.only_changed("role", "this member's role", now.id())?.has("role") {
        let MemberUpdate { role } = fields.parse()?;
        service::members::set_role(req, publisher, account, role).await?;
    }
    Ok(back(req, Done::Saved))
}

pub async fn remove(req: &Request, _: &Fields) -> Result<Next> {
    let account = req.param("account");
    let others = service::members::remove(req, req.param("publisher"), account).await?;
    if req.viewer().is_some_and(|viewer| viewer.name == account) {
        return Ok(Next::done(Done::Left, paths::ACCOUNT));
    }
    let news = if others.is_empty() { Done::MemberRemoved } else { Done::RemovedButGranted };
    // The agents' page says which tokens to replace. The removal has succeeded in any case.
    let exposed = service::agents::needing_new_tokens(req, req.param("publisher")).await;
    let tab = if exposed.is_ok_and(|agents| !agents.is_empty()) { "agents" } else { "members" };
    Ok(Next::done(news, &paths::team(req.param("publisher"), tab)))
}

pub async fn invite(req: &Request, fields: &Fields) -> Result<Next> {
    let publisher = Some(req.param("publisher").to_owned());
    let wanted = NewInvitation { publisher, ..fields.parse()? };
    Ok(Next::Show(FormResult::NewLink(service::invitations::create(req, &wanted).await?.url)))
}

pub async fn withdraw(req: &Request, _: &Fields) -> Result<Next> {
    service::invitations::revoke(req, req.number("id")?).await?;
    Ok(back(req, Done::LinkWithdrawn))
}

pub async fn set_quota(req: &Request, fields: &Fields) -> Result<Next> {
    req.signed_in()?.require_operator()?;
    let now = service::publishers::get(req, req.param("publisher")).await?.storage;
    let now = now.map(|storage| (storage.quota >> 20).to_string()).unwrap_or_default();
    if fields.only_changed("mebibytes", "the quota", &now)?.has("mebibytes") {
        let quota = fields.number::<u32>("mebibytes")?.map(|mebibytes| u64::from(mebibytes) << 20);
        service::publishers::update(req, req.param("publisher"), &PublisherUpdate { quota })
            .await?;
    }
    Ok(back(req, Done::Saved))
}

pub async fn configure(req: &Request, fields: &Fields) -> Result<Next> {
    let name = req.param("publisher");
    req.signed_in()?.require(Permission::Own, &handle(name))?;
    let now = service::publishers::get(req, name).await?;
    let switch = |on: Option<bool>| on.unwrap_or_default().to_string();
    let changes = fields
        .only_changed(
            "description",
            "the description",
            now.description.as_deref().unwrap_or_default(),
        )?
        .only_changed("default_access", "the default", now.default_access.unwrap_or_default().id())?
        .only_changed("require_review", "the need for review", &switch(now.require_review))?
        .only_changed("show_provenance", "who sees provenance", &switch(now.show_provenance))?;
    service::publishers::configure(req, name, &changes.parse()?).await?;
    Ok(back(req, Done::Saved))
}

fn back(req: &Request, news: Done) -> Next {
    Next::done(news, &paths::team(req.param("publisher"), "members"))
}
