//! A publisher's pages and forms.

use skillpin_api::{ListingQuery, MemberUpdate, NewInvitation, PublisherUpdate, Role, Scope};
use skillpin_web::{Done, Outcome, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use crate::auth::Power;
use crate::error::Result;
use crate::http::{Cx, Reply};
use crate::service;

pub async fn skills(cx: &Cx, visit: Visit) -> Result<Reply> {
    let publisher = service::publishers::get(cx, cx.param("publisher")).await?;
    let query = ListingQuery { publisher: None, ..cx.query()? };
    let theirs = ListingQuery { publisher: Some(publisher.name.clone()), ..query.clone() };
    let found = service::catalog::search(cx, &theirs).await?;
    render(&visit, |visit| pages::publisher::skills(visit, &publisher, &query, &found))
}

pub async fn members(cx: &Cx, visit: Visit) -> Result<Reply> {
    let name = cx.param("publisher");
    let members = service::members::list(cx, name, &paging(cx, "cursor")).await?;
    let publisher = service::publishers::get(cx, name).await?;
    let links = if publisher.role == Some(Role::Owner) && visit.has_scope(Scope::Manage) {
        Some(service::invitations::list(cx, Some(name), &paging(cx, "invitations")).await?)
    } else {
        None
    };
    render(&visit, |visit| pages::publisher::members(visit, &publisher, &members, links.as_ref()))
}

pub async fn audit(cx: &Cx, visit: Visit) -> Result<Reply> {
    let name = cx.param("publisher");
    let events = service::audit::of_publisher(cx, name, &paging(cx, "cursor")).await?;
    let publisher = service::publishers::get(cx, name).await?;
    render(&visit, |visit| pages::publisher::audit(visit, &publisher, &events))
}

pub async fn set_role(cx: &Cx, fields: &Fields) -> Result<Next> {
    let (publisher, account) = (cx.param("publisher"), cx.param("account"));
    let now = service::members::get(cx, publisher, account).await?.role;
    if fields.only_changed("role", "this member's role", now.id())?.has("role") {
        let MemberUpdate { role } = fields.parse()?;
        service::members::set_role(cx, publisher, account, role).await?;
    }
    Ok(back(cx, Done::Saved))
}

pub async fn remove(cx: &Cx, _: &Fields) -> Result<Next> {
    let account = cx.param("account");
    let others = service::members::remove(cx, cx.param("publisher"), account).await?;
    Ok(match cx.viewer() {
        Some(viewer) if viewer.name == account => Next::done(Done::Left, paths::ACCOUNT),
        _ if others.is_empty() => back(cx, Done::MemberRemoved),
        _ => back(cx, Done::RemovedButGranted),
    })
}

pub async fn invite(cx: &Cx, fields: &Fields) -> Result<Next> {
    let publisher = Some(cx.param("publisher").to_owned());
    let wanted = NewInvitation { publisher, ..fields.parse()? };
    Ok(Next::Show(Outcome::NewLink(service::invitations::create(cx, &wanted).await?.url)))
}

pub async fn withdraw(cx: &Cx, _: &Fields) -> Result<Next> {
    service::invitations::revoke(cx, cx.number("id")?).await?;
    Ok(back(cx, Done::LinkWithdrawn))
}

pub async fn set_quota(cx: &Cx, fields: &Fields) -> Result<Next> {
    cx.signed_in()?.require_operator()?;
    let now = service::publishers::get(cx, cx.param("publisher")).await?.storage;
    let now = now.map(|storage| (storage.quota >> 20).to_string()).unwrap_or_default();
    if fields.only_changed("mebibytes", "the quota", &now)?.has("mebibytes") {
        let quota = fields.number::<u32>("mebibytes")?.map(|mebibytes| u64::from(mebibytes) << 20);
        service::publishers::update(cx, cx.param("publisher"), &PublisherUpdate { quota }).await?;
    }
    Ok(back(cx, Done::Saved))
}

pub async fn configure(cx: &Cx, fields: &Fields) -> Result<Next> {
    let name = cx.param("publisher");
    cx.signed_in()?.require(Power::Own, &service::handle(name))?;
    let now = service::publishers::get(cx, name).await?.default_access.unwrap_or_default();
    if fields.only_changed("default_access", "the default", now.id())?.has("default_access") {
        service::publishers::configure(cx, name, &fields.parse()?).await?;
    }
    Ok(back(cx, Done::Saved))
}

fn back(cx: &Cx, news: Done) -> Next {
    Next::done(news, &paths::team(cx.param("publisher"), "members"))
}
