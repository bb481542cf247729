//! One skill's listing, with its versions.

use serde::Deserialize;
use skillpin_api::{Listing, ListingDetail, Version};
use skillpin_core::SkillName;

use super::{LISTING, complete, version_columns};
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, Right, right};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::service::unread;
use crate::storage::{Id, SKILL_ID, sql};

#[derive(Deserialize)]
struct Row {
    id: Id,
    publisher: String,
    name: SkillName,
    description: String,
    license: Option<String>,
    tags: Vec<String>,
    has_store_description: bool,
    deleted: bool,
    show_provenance: bool,
    #[serde(flatten)]
    version: Version,
    #[serde(flatten)]
    facts: AccessFacts,
}

/// The skill at `version`, or else at the latest one that the caller may see.
pub async fn detail(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<ListingDetail> {
    let (detail, id) = as_stored(cx, skill, version).await?;
    if detail.listing.version.capabilities.is_some() {
        return Ok(detail);
    }
    unread::version(cx, id).await;
    Ok(as_stored(cx, skill, version).await?.0)
}

/// Also returns the id of the version that is described.
async fn as_stored(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<(ListingDetail, Id)> {
    let (facts, columns) = (AccessFacts::columns(), version_columns());
    // Deleted versions are selected only if requested by number, or if no others remain.
    let select = sql!(
        r#"SELECT v.id, {LISTING}, {columns}, {facts}, v.package_id IS NULL AS "deleted:bool",
             s.store_description IS NOT NULL AS "has_store_description:bool"
           FROM skills s JOIN publishers p ON p.id = s.publisher_id
           JOIN versions v ON v.skill_id = s.id
           WHERE s.id = {SKILL_ID}
             AND (v.package_id IS NOT NULL OR v.number = :version OR s.shown_id IS NULL)
           ORDER BY v.number DESC"#,
        version = version,
    );
    let mut rows: Vec<Row> = cx.db().all(skill.bind(select)).await?;
    let readable = |row: &Row| right(cx.caller(), row.facts) == Right::Package;
    rows.retain(|row| {
        readable(row) || !row.deleted && right(cx.caller(), row.facts) == Right::Listing
    });

    for row in &mut rows {
        let readable = readable(row);
        complete(cx, &mut row.version, readable, row.show_provenance);
    }

    let shown = match version {
        Some(number) => rows.iter().find(|row| row.version.number == number),
        None => rows.iter().find(|row| row.version.yanked.is_none()).or(rows.first()),
    };
    let shown = shown.ok_or(Error::NotFound)?;
    if shown.deleted {
        let reason = shown.version.yanked.clone().filter(|_| shown.version.blocked);
        return Err(reason.map_or(Error::Deleted, |reason| Error::Blocked { reason }));
    }
    let may_fetch = |row: &Row| readable(row) && !row.version.blocked;
    let kept = || rows.iter().filter(|row| !row.deleted);
    let detail = ListingDetail {
        listing: Listing {
            publisher: shown.publisher.clone(),
            name: shown.name.clone(),
            description: shown.description.clone(),
            license: shown.license.clone(),
            tags: shown.tags.clone(),
            access: shown.facts.access,
            version: shown.version.clone(),
        },
        has_store_description: shown.has_store_description,
        readable: may_fetch(shown),
        readable_versions: kept()
            .filter(|row| may_fetch(row))
            .map(|row| row.version.number)
            .collect(),
        role: cx.caller().and_then(|caller| caller.role_in(&skill.publisher)),
        versions: kept().map(|row| row.version.clone()).collect(),
    };
    Ok((detail, shown.id))
}
