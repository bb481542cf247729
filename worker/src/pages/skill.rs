//! A skill's listing, viewer, diff and settings.

use serde::Deserialize;
use skillpin_api::{
    DiffQuery, ListingDetail, PageQuery, RequestQuery, RequestStatus, Scope, SkillUpdate, Yank,
};
use skillpin_core::HostId;
use skillpin_web::pages::skill::{self as pages, OpenFile, Standing, ViewerQuery};
use skillpin_web::{Done, Visit, paths};

use super::form::{Fields, Next};
use super::handler::render;
use crate::error::{Error, Result};
use crate::http::{Cx, Reply};
use crate::service::{self, SkillRef};

pub fn named(cx: &Cx) -> SkillRef {
    SkillRef::new(cx.param("publisher"), cx.param("name"))
}

/// Redirects to one of the skill's tabs.
pub fn back(cx: &Cx, tab: &str, news: Done) -> Next {
    Next::done(news, &format!("{}{tab}", paths::skill(cx.param("publisher"), cx.param("name"))))
}

/// The skill, at the version that `name@3` asks for or else at its latest.
async fn at_version(cx: &Cx) -> Result<(SkillRef, ListingDetail)> {
    let (skill, version) = SkillRef::with_version(cx.param("publisher"), cx.param("name"))?;
    let detail = service::catalog::detail(cx, &skill, version).await?;
    Ok((skill, detail))
}

pub async fn overview(cx: &Cx, visit: Visit) -> Result<Reply> {
    #[derive(Deserialize)]
    struct Install {
        host: Option<HostId>,
    }
    let Install { host } = cx.query()?;
    let (skill, detail) = at_version(cx).await?;

    let mut standing = Standing::default();
    if detail.listing.version.digest.is_none() && visit.has_scope(Scope::Read) {
        standing.asked = service::requests::latest(cx, &skill).await?;
    }
    if pages::may(&visit, &detail, Scope::Manage) {
        let one = PageQuery { cursor: None, limit: Some(1) };
        standing.awaited = !pending(cx, &detail, one).await?.items.is_empty();
    }
    render(&visit, |visit| pages::overview(visit, &detail, &standing, host))
}

pub async fn pending(
    cx: &Cx,
    ListingDetail { listing, .. }: &ListingDetail,
    page: PageQuery,
) -> Result<skillpin_api::Page<skillpin_api::AccessRequest>> {
    let (name, status) = (Some(listing.name.to_string()), Some(RequestStatus::Pending));
    service::requests::received(cx, &listing.publisher, &RequestQuery { name, status, page }).await
}

pub async fn files(cx: &Cx, visit: Visit) -> Result<Reply> {
    let ViewerQuery { path, source } = cx.query()?;
    let (skill, detail) = at_version(cx).await?;
    let version = detail.listing.version.number;
    let contents = service::viewer::contents(cx, &skill, version).await?;
    let open = match path {
        Some(path) => {
            let (file, text) = service::viewer::file(cx, &skill, version, &path).await?;
            Some(OpenFile { file, text, source })
        }
        None => None,
    };
    render(&visit, |visit| pages::viewer(visit, &detail, &contents, open.as_ref()))
}

/// Without a query, it compares the two newest versions that the caller may read.
pub async fn diff(cx: &Cx, visit: Visit) -> Result<Reply> {
    let skill = named(cx);
    let detail = service::catalog::detail(cx, &skill, None).await?;
    let query = match detail.readable_versions[..] {
        _ if !visit.query.is_empty() => cx.query()?,
        [to, from, ..] => DiffQuery { from, to, path: None },
        _ => {
            let only = *detail.readable_versions.first().unwrap_or(&detail.listing.version.number);
            DiffQuery { from: only, to: only, path: None }
        }
    };
    let diff = service::diff::between(cx, &skill, &query).await?;
    render(&visit, |visit| pages::diff(visit, &detail, &diff))
}

pub async fn settings(cx: &Cx, visit: Visit) -> Result<Reply> {
    let skill = named(cx);
    let settings = service::skills::settings(cx, &skill).await?;
    let detail = service::catalog::detail(cx, &skill, None).await?;
    let usage = service::agents::usage(cx, &skill).await?;
    render(&visit, |visit| pages::settings(visit, &detail, &settings, &usage))
}

pub async fn save(cx: &Cx, fields: &Fields) -> Result<Next> {
    let now = service::skills::settings(cx, &named(cx)).await?;
    let description = now.store_description.unwrap_or_default();
    let changes = fields
        .only_changed("access", "the access level", now.access.id())?
        .only_changed("store_description", "the store description", &description)?;
    service::skills::update(cx, &named(cx), &changes.parse()?).await?;
    Ok(back(cx, "/settings", Done::Saved))
}

/// Gives an earlier version the skill's level.
pub async fn release(cx: &Cx, fields: &Fields) -> Result<Next> {
    if fields.get("access") != service::skills::settings(cx, &named(cx)).await?.access.id() {
        return Err(Error::Stale { what: "the access level" });
    }
    let update = SkillUpdate { versions: vec![cx.number("version")?], ..SkillUpdate::default() };
    service::skills::update(cx, &named(cx), &update).await?;
    Ok(back(cx, "/settings", Done::Saved))
}

pub async fn yank(cx: &Cx, fields: &Fields) -> Result<Next> {
    let yank: Yank = fields.parse()?;
    service::versions::yank(cx, &named(cx), cx.number("version")?, &yank).await?;
    Ok(back(cx, "/settings", if yank.block { Done::Blocked } else { Done::Yanked }))
}

pub async fn restore(cx: &Cx, fields: &Fields) -> Result<Next> {
    service::skills::settings(cx, &named(cx)).await?;
    let detail = service::catalog::detail(cx, &named(cx), Some(cx.number("version")?)).await?;
    if detail.listing.version.blocked && fields.get("blocked") == "false" {
        return Err(Error::Stale { what: "this yank into a block" });
    }
    service::versions::unyank(cx, &named(cx), cx.number("version")?).await?;
    Ok(back(cx, "/settings", Done::Restored))
}

pub async fn delete_version(cx: &Cx, _: &Fields) -> Result<Next> {
    let skill = named(cx);
    service::versions::delete(cx, &skill, Some(cx.number("version")?)).await?;
    // With its last version, the skill's own pages are gone.
    Ok(match service::catalog::detail(cx, &skill, None).await {
        Ok(_) => back(cx, "/settings", Done::Deleted),
        Err(_) => gone(cx),
    })
}

pub async fn delete(cx: &Cx, fields: &Fields) -> Result<Next> {
    if fields.get("name") != cx.param("name") {
        return Err(Error::bad_request("That is not the skill's name, so nothing was deleted."));
    }
    service::versions::delete(cx, &named(cx), None).await?;
    Ok(gone(cx))
}

fn gone(cx: &Cx) -> Next {
    Next::done(Done::Deleted, &paths::publisher(cx.param("publisher")))
}
