//! Sets as a caller may see them. A set shows only the skills whose listings the caller may see. If
//! there are none, it exists only for its publisher's members.

use serde::Deserialize;
use skillpin_api::{Page, PageQuery, Set, SetRef, SetSkill};

use super::{bind, named};
use crate::auth::access::visibility_filter;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::HOLDERS_PER_PAGE;
use crate::service::links::{self, Link, OF_SETS};
use crate::service::paging::page;
use crate::storage::{Id, PUBLISHER_ID, Sql, sql};

#[derive(Deserialize)]
pub(super) struct Row {
    pub id: Id,
    #[serde(flatten)]
    set: Set,
}

pub async fn list(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<Set>> {
    let select =
        selecting(cx, &named(publisher, None), "t.id < :before ORDER BY t.id DESC LIMIT :limit");
    let limit = Some(query.limit.map_or(HOLDERS_PER_PAGE, |asked| asked.min(HOLDERS_PER_PAGE)));
    let rows = page(cx, select, &PageQuery { limit, ..query.clone() }).await?;
    Ok(Page { items: with_skills(cx, rows.items).await?, next_cursor: rows.next_cursor })
}

pub async fn get(cx: &Cx, publisher: &str, name: &str) -> Result<Set> {
    let row = find(cx, &named(publisher, Some(name))).await?;
    Ok(with_skills(cx, vec![row]).await?.remove(0))
}

pub(super) async fn find(cx: &Cx, set: &SetRef) -> Result<Row> {
    cx.db().first(selecting(cx, set, "t.name = :set")).await?.ok_or(Error::NotFound)
}

/// The links that the caller may see, each with its listing's description.
pub(super) async fn links_of(cx: &Cx, sets: &[Id]) -> Result<Vec<Link<String>>> {
    let seen = seen_versions(cx);
    let description = format!(
        "(SELECT json_quote(ifnull(s.store_description, v.description)) {seen}
          ORDER BY v.yanked IS NULL DESC, v.number DESC LIMIT 1)"
    );
    let select = links::selecting(OF_SETS, &description, &format!("EXISTS (SELECT 1 {seen})"));
    links::read(cx, select.with("holders", sets)).await
}

/// SQL: the versions `v` that the link `l` to the skill `s` can mean, and that the caller may see.
fn seen_versions(cx: &Cx) -> String {
    format!(
        "FROM versions v WHERE v.skill_id = s.id
           AND iif(l.pinned_id IS NULL, v.package_id NOT NULL, v.id = l.pinned_id) AND {}",
        visibility_filter(cx.caller())
    )
}

fn selecting(cx: &Cx, of: &SetRef, which: &str) -> Sql {
    let is_member =
        cx.caller().is_some_and(|it| it.require(Permission::SeeMembers, &of.publisher).is_ok());
    let seen = seen_versions(cx);
    let select = sql!(
        "SELECT t.id AS cursor, t.id, :publisher AS publisher, t.name, t.created_at FROM sets t
         WHERE t.publisher_id = {PUBLISHER_ID}
           AND (:is_member OR EXISTS (SELECT 1 FROM set_skills l CROSS JOIN skills s ON s.id = l.skill_id
                                      WHERE l.set_id = t.id AND EXISTS (SELECT 1 {seen})))
           AND {which}",
        is_member = is_member,
    );
    bind(of, select)
}

async fn with_skills(cx: &Cx, mut rows: Vec<Row>) -> Result<Vec<Set>> {
    let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
    for link in links_of(cx, &ids).await? {
        if let Some(row) = rows.iter_mut().find(|row| row.id == link.holder) {
            row.set.skills.push(SetSkill::new(link.skill, link.served));
        }
    }
    Ok(rows.into_iter().map(|row| row.set).collect())
}
