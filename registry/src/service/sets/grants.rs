//! Grants for a set, or for all of a publisher's skills.

use skillpin_api::{NewSetGrant, OtherAccess, Page, SetGrant, SetGrantQuery, SetRef};

use super::{bind, bind_all, named, settling_requests};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::service::audit::event;
use crate::service::grants::{COLUMNS, PEOPLE, grantee, other_access, ways};
use crate::service::links::SET_ID;
use crate::service::paging::page;
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, Sql, sql};

fn managed(cx: &Cx, publisher: &str, set: Option<&str>) -> Result<SetRef> {
    let set = named(publisher, set);
    cx.signed_in()?.require(Permission::Manage, &set.publisher)?;
    Ok(set)
}

/// The grants `g` of `:publisher` that match `which`.
fn selecting(which: &str) -> Sql {
    sql!(
        r#"SELECT {COLUMNS}, :publisher AS publisher, t.name AS "set"
           FROM set_grants g {PEOPLE} LEFT JOIN sets t ON t.id = g.set_id
           WHERE g.owner_id = {PUBLISHER_ID} AND {which}"#
    )
}

pub async fn list(cx: &Cx, publisher: &str, query: &SetGrantQuery) -> Result<Page<SetGrant>> {
    let set = managed(cx, publisher, query.set.as_deref())?;
    let select = selecting(&format!(
        "(:set IS NULL OR t.name = :set)
         AND (:name IS NULL OR g.set_id IS NULL OR EXISTS (SELECT 1 FROM set_skills
                WHERE set_id = g.set_id AND name = :name AND skill_id = {SKILL_ID}))
         AND g.id < :before ORDER BY g.id DESC LIMIT :limit"
    ));
    let skill = query.skill.as_deref().map(str::to_ascii_lowercase);
    page(cx, bind(&set, select).with("name", &skill), &query.page).await
}

/// Creates a grant, or returns the existing one.
pub async fn create(cx: &Cx, publisher: &str, wanted: &NewSetGrant) -> Result<SetGrant> {
    let set = managed(cx, publisher, wanted.set.as_deref())?;
    cx.db().publisher_id(&set.publisher).await?;
    let (column, grantee) = grantee(cx, &wanted.to).await?;
    // Without this, a misspelt set would be null, which means every skill.
    let mut batch = vec![sql!(":set IS NULL OR {SET_ID} NOT NULL").or_abort()];
    batch.extend(event("grant.create", &set).detail(&wanted.to).for_publisher(&*set.publisher));
    batch.push(sql!(
        "INSERT INTO set_grants (owner_id, set_id, {column}, granted_by, created_at)
         VALUES ({PUBLISHER_ID}, {SET_ID}, :grantee, :account, :now) ON CONFLICT DO NOTHING",
        grantee = grantee,
    ));
    batch.push(settling_requests());
    batch.push(
        selecting(&format!("g.{column} = :grantee AND t.name IS :set")).with("grantee", &grantee),
    );
    let unknown = Error::UnknownName { what: "set", name: set.to_string() };
    cx.db().batch(bind_all(&set, batch)).await.map_err(|error| error.on_conflict(unknown))?.one()
}

/// Revokes a grant, and returns the ways in which the grantee can still read any skill that it
/// covered. Open skills do not count, since they never needed it.
pub async fn revoke(cx: &Cx, publisher: &str, id: Id) -> Result<Vec<OtherAccess>> {
    let select = bind(&managed(cx, publisher, None)?, selecting("g.id = :id").with("id", &id));
    let SetGrant { to, covers, .. } = cx.db().first(select).await?.ok_or(Error::NotFound)?;
    let mut batch = vec![sql!("DELETE FROM set_grants WHERE id = :id", id = id)];
    batch.extend(event("grant.revoke", &covers).detail(&to).for_publisher(&*covers.publisher));
    let covered = format!(
        "s.publisher_id = {PUBLISHER_ID} AND (:set IS NULL OR EXISTS (SELECT 1 FROM set_skills k
           WHERE k.set_id = {SET_ID} AND k.name = s.name AND k.skill_id = s.id
             AND ifnull(k.pinned_id, v.id) = v.id))"
    );
    batch.push(other_access(&to, &covered));
    let mut ways = ways(&cx.db().batch(bind_all(&covers, batch)).await?.one()?);
    ways.retain(|way| *way != OtherAccess::Open);
    Ok(ways)
}
