//! The openings of entries, for those who may download their versions.

use serde::Deserialize;
use skillpin_api::{Listing, LogLine, Page, PageQuery};
use skillpin_log::{AuditSecret, Opening};

use super::backlog;
use crate::auth::access::{AccessFacts, Right, right};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::MOST_PER_PAGE;
use crate::model::{SkillRef, handle};
use crate::service::paging;
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, sql};

/// SQL: the [`Opening`] of the entry `e`, as JSON.
pub(super) const OPENING: &str = "json_object('position', e.id - 1, 'action', e.action,
    'publisher', e.publisher, 'name', e.name, 'version', e.version, 'digest', e.digest,
    'repository', e.repository, 'commit', e.git_commit, 'salt', e.salt)";

/// SQL: the entry `a` that announces the audit key for the entry `e`.
pub(super) const ANNOUNCEMENT: &str = "FROM log_entries a INDEXED BY log_entries_by_version
    WHERE a.publisher = e.publisher AND a.name IS NULL AND a.version IS NULL";

/// The entry that published a version.
#[derive(Deserialize)]
pub(super) struct Publication {
    pub opening: Opening,
    pub announcement: u64,
    pub audit_salt: String,
}

#[derive(Deserialize)]
struct Row {
    /// Its index among those that were asked for.
    asked: usize,
    id: Id,
    #[serde(flatten)]
    facts: AccessFacts,
    /// `None` until the version has been entered.
    #[serde(flatten)]
    publication: Option<Publication>,
}

/// One for each of `versions`: `None` if it does not exist or the caller may not download it.
pub(super) async fn publications(
    cx: &Cx,
    versions: &[(SkillRef, u32)],
) -> Result<Vec<Option<Publication>>> {
    if versions.is_empty() {
        return Ok(Vec::new());
    }
    let mut rows = readable(cx, versions).await?;
    let waiting: Vec<_> =
        rows.iter().filter(|it| it.publication.is_none()).map(|it| it.id).collect();
    if !waiting.is_empty() {
        backlog::out_of_turn(cx.db(), sql!("SELECT value FROM json_each(:ids)", ids = waiting))
            .await?;
        rows = readable(cx, versions).await?;
    }
    let mut found: Vec<_> = versions.iter().map(|_| None).collect();
    rows.into_iter().for_each(|row| found[row.asked] = row.publication);
    Ok(found)
}

async fn readable(cx: &Cx, versions: &[(SkillRef, u32)]) -> Result<Vec<Row>> {
    let facts = AccessFacts::columns();
    let asked = versions.iter().map(|(skill, number)| (&skill.publisher, &skill.name, number));
    let select = sql!(
        r#"SELECT w.key AS asked, v.id, {facts}, iif(e.id IS NULL, NULL, {OPENING}) AS "opening:json",
             (SELECT a.id - 1 {ANNOUNCEMENT}) AS announcement,
             (SELECT a.salt {ANNOUNCEMENT}) AS audit_salt
           FROM json_each(:asked) w CROSS JOIN publishers p ON p.name = w.value ->> 0
           CROSS JOIN skills s ON s.publisher_id = p.id AND s.name = w.value ->> 1
           CROSS JOIN versions v ON v.skill_id = s.id AND v.number = w.value ->> 2
           LEFT JOIN log_entries e ON e.publisher = p.name AND e.name = s.name
             AND e.version = v.number AND e.action = 'publish'"#,
        asked = Vec::from_iter(asked),
    );
    let mut rows: Vec<Row> = cx.db().all(select).await?;
    rows.retain(|row| right(cx.caller(), row.facts) == Right::Package);
    Ok(rows)
}

/// The entries of a listing's version, oldest first. Empty if the caller may not download it, which
/// is when the listing has no digest.
pub async fn of_version(cx: &Cx, listing: &Listing) -> Result<Vec<LogLine>> {
    if listing.version.digest.is_none() {
        return Ok(Vec::new());
    }
    let skill = SkillRef::new(&listing.publisher, listing.name.as_str());
    let bind = |sql| skill.bind(sql).with("version", &listing.version.number);
    let select = bind(sql!(
        "SELECT id - 1 AS position, action FROM log_entries
         WHERE publisher = :publisher AND name = :name AND version = :version
         ORDER BY id LIMIT :most",
        most = MOST_PER_PAGE,
    ));
    let lines = cx.db().all(select.clone()).await?;
    if !lines.is_empty() {
        return Ok(lines);
    }
    let version = sql!("SELECT id FROM versions WHERE skill_id = {SKILL_ID} AND number = :version");
    backlog::out_of_turn(cx.db(), bind(version)).await?;
    cx.db().all(select).await
}

/// An audit starts with this, so it first enters all of the publisher's earlier versions.
pub async fn audit_secret(cx: &Cx, publisher: &str) -> Result<AuditSecret> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::SeeMembers, &publisher)?;
    let versions = sql!(
        "SELECT v.id FROM skills s CROSS JOIN versions v ON v.skill_id = s.id
         WHERE s.publisher_id = {PUBLISHER_ID}",
        publisher = publisher,
    );
    backlog::out_of_turn(cx.db(), versions).await?;
    let select = sql!(
        "SELECT salt FROM log_entries WHERE publisher = :publisher AND name IS NULL",
        publisher = publisher,
    );
    let salt: Option<String> = cx.db().value(select).await?;
    salt.map(|salt| AuditSecret::from_salt(&salt)).ok_or(Error::NotFound)
}

/// For its members, who may download all of its versions.
pub async fn of_publisher(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<Opening>> {
    #[derive(Deserialize)]
    struct Row {
        opening: Opening,
    }
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::SeeMembers, &publisher)?;
    let select = sql!(
        r#"SELECT e.id AS cursor, {OPENING} AS "opening:json" FROM log_entries e
           WHERE e.publisher = :publisher AND e.id < :before AND +e.name IS NOT NULL
           ORDER BY e.id DESC LIMIT :limit"#,
        publisher = publisher,
    );
    let Page { items, next_cursor } = paging::page::<Row>(cx, select, query).await?;
    Ok(Page { items: items.into_iter().map(|row| row.opening).collect(), next_cursor })
}
