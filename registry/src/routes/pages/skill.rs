//! A skill's listing, viewer, diff and settings.

use serde::Deserialize;
use skillpin_api::{
    DiffQuery, FetchQuery, ListingDetail, PageQuery, RequestQuery, RequestStatus, Scope,
    SkillUpdate, Yank,
};
use skillpin_core::HostId;
use skillpin_web::pages::skill::{self as pages, OpenFile, RelevantRequests, Usage};
use skillpin_web::{Done, FormResult, Visit, WAS, paths};

use super::form::{Fields, Next};
use super::handler::{parameter, render};
use crate::auth::Permission;
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::model::SkillRef;
use crate::service;

pub fn named(req: &Request) -> SkillRef {
    SkillRef::new(req.param("publisher"), req.param("name"))
}

/// Redirects to one of the skill's tabs.
pub fn back(req: &Request, tab: &str, news: Done) -> Next {
    Next::done(news, &format!("{}{tab}", paths::skill(req.param("publisher"), req.param("name"))))
}

/// The skill, at the version that `name@3` asks for or else at its latest.
async fn at_version(req: &Request) -> Result<(SkillRef, ListingDetail)> {
    let (skill, version) = SkillRef::with_version(req.param("publisher"), req.param("name"))?;
    let detail = service::catalog::detail(req, &skill, version).await?;
    Ok((skill, detail))
}

pub async fn overview(req: &Request, mut visit: Visit) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Install {
        host: Option<HostId>,
    }
    let Install { host } = req.query()?;
    let (skill, detail) = at_version(req).await?;

    let mut standing = RelevantRequests::default();
    if detail.listing.version.digest.is_none() && visit.has_scope(Scope::Read) {
        standing.asked = service::requests::latest(req, &skill).await?;
    }
    // The address outlives the request that it reports.
    if standing.asked.as_ref().is_none_or(|it| it.status != RequestStatus::Pending) {
        visit.outcome.take_if(|it| matches!(it, FormResult::Done(Done::Requested)));
    }
    if pages::may(&visit, &detail, Scope::Manage) {
        let one = PageQuery { cursor: None, limit: Some(1) };
        standing.awaited = !pending(req, &detail, one).await?.items.is_empty();
    }
    let entries = service::log::of_version(req, &detail.listing).await?;
    render(&visit, |visit| pages::overview(visit, &detail, &standing, &entries, host))
}

pub async fn pending(
    req: &Request,
    ListingDetail { listing, .. }: &ListingDetail,
    page: PageQuery,
) -> Result<skillpin_api::Page<skillpin_api::AccessRequest>> {
    let (name, status) = (Some(listing.name.to_string()), Some(RequestStatus::Pending));
    service::requests::received(req, &listing.publisher, &RequestQuery { name, status, page }).await
}

pub async fn files(req: &Request, visit: Visit) -> Result<Reply> {
    // Links that are shared often gain a `source` of their own, such as `source=newsletter`.
    let source = parameter(req, "source").is_some_and(|it| it == "true");
    let path = parameter(req, "path");
    let (skill, detail) = at_version(req).await?;
    let version = detail.listing.version.number;
    let contents = service::viewer::contents(req, &skill, version).await?;
    let open = match path {
        Some(path) => {
            let (file, text) = service::viewer::file(req, &skill, version, &path).await?;
            Some(OpenFile { file, text, source })
        }
        None => None,
    };
    render(&visit, |visit| pages::viewer(visit, &detail, &contents, open.as_ref()))
}

/// `to` defaults to the newest version that the caller may read, and `from` to the one before `to`.
pub async fn diff(req: &Request, visit: Visit) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Asked {
        from: Option<u32>,
        to: Option<u32>,
    }
    let Asked { from, to } = req.query()?;
    let skill = named(req);
    let detail = service::catalog::detail(req, &skill, None).await?;
    let mut readable = detail.readable_versions.iter().copied();
    let to = to.or_else(|| readable.next()).unwrap_or(detail.listing.version.number);
    let from = from.or_else(|| readable.find(|number| *number < to)).unwrap_or(to);
    let query = DiffQuery { from, to, path: parameter(req, "path").filter(|it| !it.is_empty()) };
    let diff = service::diff::between(req, &skill, &query).await?;
    render(&visit, |visit| pages::diff(visit, &detail, &diff, query.path.as_deref()))
}

pub async fn settings(req: &Request, visit: Visit) -> Result<Reply> {
    let skill = named(req);
    let settings = service::skills::settings(req, &skill).await?;
    let detail = service::catalog::detail(req, &skill, None).await?;
    let mut usage = Usage {
        agents: service::agents::usage(req, &skill).await?,
        fetches: service::fetches::summary(req, &skill).await?,
        recent: Vec::new(),
        grants: Vec::new(),
    };
    if visit.has_scope(Scope::Manage) {
        usage.grants = service::grants::list(req, &skill, &PageQuery::default()).await?.items;
        usage.recent = service::fetches::list(req, &skill, &FetchQuery::default()).await?.items;
    }
    render(&visit, |visit| pages::settings(visit, &detail, &settings, &usage))
}

pub async fn fetches(req: &Request, visit: Visit) -> Result<Reply> {
    let (skill, query): (_, FetchQuery) = (named(req), req.query()?);
    let list = service::fetches::list(req, &skill, &query).await?;
    let summary = service::fetches::summary(req, &skill).await?;
    let detail = service::catalog::detail(req, &skill, None).await?;
    render(&visit, |visit| pages::fetches(visit, &detail, query.version, &summary, &list))
}

pub async fn save(req: &Request, fields: &Fields) -> Result<Next> {
    let now = service::skills::settings(req, &named(req)).await?;
    let description = now.store_description.unwrap_or_default();
    let changes = fields
        .only_changed("access", "the access level", now.access.id())?
        .only_changed("store_description", "the store description", &description)?
        .only_changed("tags", "the tags", &now.tags.join(", "))?;
    service::skills::update(req, &named(req), &changes.parse()?).await?;
    Ok(back(req, "/settings", Done::Saved))
}

pub async fn bind(req: &Request, fields: &Fields) -> Result<Next> {
    req.signed_in()?.require(Permission::Own, &named(req).publisher)?;
    let now = service::skills::settings(req, &named(req)).await?.binding.unwrap_or_default();
    if fields.all(&format!("{WAS}binding")).any(|was| was != now.to_string()) {
        return Err(Error::Stale { what: "the binding" });
    }
    service::bindings::set(req, &named(req), &fields.parse()?).await?;
    Ok(back(req, "/settings", Done::Saved))
}

/// Applies the skill's access level to an earlier version.
pub async fn release(req: &Request, fields: &Fields) -> Result<Next> {
    if fields.get("access") != service::skills::settings(req, &named(req)).await?.access.id() {
        return Err(Error::Stale { what: "the access level" });
    }
    let update = SkillUpdate { versions: vec![req.number("version")?], ..SkillUpdate::default() };
    service::skills::update(req, &named(req), &update).await?;
    Ok(back(req, "/settings", Done::Saved))
}

pub async fn yank(req: &Request, fields: &Fields) -> Result<Next> {
    let yank: Yank = fields.parse()?;
    service::versions::yank(req, &named(req), req.number("version")?, &yank).await?;
    Ok(back(req, "/settings", if yank.block { Done::Blocked } else { Done::Yanked }))
}

pub async fn restore(req: &Request, fields: &Fields) -> Result<Next> {
    service::skills::settings(req, &named(req)).await?;
    let detail = service::catalog::detail(req, &named(req), Some(req.number("version")?)).await?;
    if detail.listing.version.blocked && fields.get("blocked") == "false" {
        return Err(Error::Stale { what: "this yank into a block" });
    }
    service::versions::unyank(req, &named(req), req.number("version")?).await?;
    Ok(back(req, "/settings", Done::Restored))
}

pub async fn delete_version(req: &Request, _: &Fields) -> Result<Next> {
    let skill = named(req);
    service::versions::delete(req, &skill, Some(req.number("version")?)).await?;
    // Deleting the last version also removes the skill's pages.
    Ok(match service::catalog::detail(req, &skill, None).await {
        Ok(_) => back(req, "/settings", Done::Deleted),
        Err(_) => gone(req),
    })
}

pub async fn delete(req: &Request, fields: &Fields) -> Result<Next> {
    if fields.get("name") != req.param("name") {
        return Err(Error::bad_request("That is not the skill's name, so nothing was deleted."));
    }
    service::versions::delete(req, &named(req), None).await?;
    Ok(gone(req))
}

fn gone(req: &Request) -> Next {
    Next::done(Done::Deleted, &paths::publisher(req.param("publisher")))
}
