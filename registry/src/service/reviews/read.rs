//! What a reviewer reads.

use skillpin_api::{PackageFile, Page, Review, ReviewChanges, ReviewQuery, ReviewStatus, Scope};
use skillpin_core::Options;

use crate::auth::{Cx, Permission, Permit};
use crate::error::{Error, Result};
use crate::model::{SkillRef, handle};
use crate::service::paging::page;
use crate::service::{diff, inspect, viewer};
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, sql};

const REVIEWS: &str = r#"
    SELECT r.id AS cursor, r.id, p.name AS publisher, r.name, r.digest, r.size, r.status,
      a.name AS author, r.created_at, nullif(r.access, r.access_before) AS access,
      r.store_description, r.note, r.allow_credentials AS "allow_credentials:bool",
      r.origin AS "origin:json", r.source AS "source:json", r.decided_at, r.reason,
      (SELECT name FROM accounts WHERE id = r.decided_by) AS decided_by,
      (SELECT number FROM versions WHERE id = r.version_id) AS version,
      EXISTS (SELECT 1 FROM reviews WHERE digest = r.digest AND publisher_id = r.publisher_id
        AND name = r.name AND author_id = :account) AS "own:bool"
    FROM reviews r CROSS JOIN publishers p ON p.id = r.publisher_id
    CROSS JOIN accounts a ON a.id = r.author_id"#;

pub async fn list(cx: &Cx, publisher: &str, query: &ReviewQuery) -> Result<Page<Review>> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::SeeReviews, &publisher)?;
    let which = if query.status.is_some() { "r.status = :status" } else { "1" };
    let select = sql!(
        "{REVIEWS} WHERE r.publisher_id = {PUBLISHER_ID} AND {which} AND r.id < :before
         ORDER BY r.id DESC LIMIT :limit",
        publisher = publisher,
        status = query.status,
    );
    page(cx, select, &query.page).await
}

pub async fn get(cx: &Cx, id: Id) -> Result<Review> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    find(cx, id, Permission::SeeReviews).await
}

/// A review on whose publisher the caller lacks `permission` looks like one that does not exist.
pub(super) async fn find(cx: &Cx, id: Id, permission: Permission) -> Result<Review> {
    let caller = cx.signed_in()?;
    let found: Option<Review> = cx.db().first(sql!("{REVIEWS} WHERE r.id = :id", id = id)).await?;
    found.filter(|it| caller.require(permission, &it.publisher).is_ok()).ok_or(Error::NotFound)
}

pub(super) fn require_waiting(review: &Review) -> Result<()> {
    match review.status {
        ReviewStatus::Waiting => Ok(()),
        status => Err(Error::ReviewClosed { status: status.id() }),
    }
}

pub(super) fn skill_of(review: &Review) -> SkillRef {
    SkillRef::new(&review.publisher, review.name.as_str())
}

/// Only a review that waits has its package.
pub async fn package<'a>(cx: &'a Cx, review: &Review) -> Result<Permit<'a>> {
    require_waiting(review)?;
    Permit::for_review(cx, &review.publisher, review.id).await
}

/// Compares the upload with the version that it would follow.
pub async fn changes(cx: &Cx, review: &Review, path: Option<&str>) -> Result<ReviewChanges> {
    let (new, skill) = (package(cx, review).await?, skill_of(review));
    let latest = sql!(
        "SELECT v.number FROM skills s JOIN versions v ON v.id = s.shown_id
         WHERE s.id = {SKILL_ID} AND v.yanked IS NULL"
    );
    let from = cx.db().value(skill.bind(latest)).await?;
    let old = match from {
        Some(number) => match Permit::for_version(cx, &skill, number).await {
            // A reviewer who may not read it sees every file as new.
            Err(Error::Withheld { .. }) => None,
            permit => Some(permit?),
        },
        None => None,
    };
    let (risks, files, renames) =
        diff::of_packages(cx, &skill.name, old.as_ref(), &new, path).await?;
    let report =
        inspect::package(cx, &new, &skill.name, |it| Ok(it.check(&Options::default()))).await?;
    Ok(ReviewChanges { from: old.and(from), risks, files, renames, report })
}

/// One file, and its text unless it is binary or too large to show.
pub async fn file(cx: &Cx, review: &Review, path: &str) -> Result<(PackageFile, Option<String>)> {
    viewer::file_in(cx, &package(cx, review).await?, path).await
}
