//! Grants, which give an account or a publisher read access to a skill's packages.

use std::collections::BTreeMap;

use skillpin_api::{Grant, Grantee, NewGrant, OtherAccess, Page, PageQuery};

use super::audit::event;
use super::paging::page;
use super::skills;
use crate::auth::access::{GRANTED, LEVEL, MEMBER};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::storage::{Id, SKILL_ID, Sql, sql};

/// SQL: the columns that every kind of grant `g` has, and the joins that they need.
pub(super) const COLUMNS: &str = r#"g.id AS cursor, g.id, giver.name AS granted_by, g.created_at,
    iif(a.id IS NULL, json_object('publisher', p.name), json_object('account', a.name)) AS "to:json""#;
pub(super) const PEOPLE: &str = "JOIN accounts giver ON giver.id = g.granted_by
    LEFT JOIN accounts a ON a.id = g.account_id LEFT JOIN publishers p ON p.id = g.publisher_id";

/// The grants `g` that match `which`.
fn selecting(which: &str) -> Sql {
    sql!("SELECT {COLUMNS}, g.version FROM grants g {PEOPLE} WHERE {which}")
}

/// The column that holds this kind of grantee, and the grantee's id.
pub(super) async fn grantee(cx: &Cx, to: &Grantee) -> Result<(&'static str, Id)> {
    Ok(match to {
        Grantee::Account(name) => ("account_id", cx.db().account_id(name).await?),
        Grantee::Publisher(name) => ("publisher_id", cx.db().publisher_id(name).await?),
    })
}

pub async fn list(cx: &Cx, skill: &SkillRef, query: &PageQuery) -> Result<Page<Grant>> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    skills::must_exist(cx, skill, None).await?;
    let select = selecting(&format!(
        "g.skill_id = {SKILL_ID} AND g.id < :before ORDER BY g.id DESC LIMIT :limit"
    ));
    page(cx, skill.bind(select), query).await
}

/// Creates a grant, or returns the existing one.
pub async fn create(cx: &Cx, skill: &SkillRef, wanted: &NewGrant) -> Result<Grant> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    cx.db().batch(granting(cx, skill, wanted).await?).await?.one()
}

/// Returns the statements that insert and select a grant. A grant for all versions also approves
/// the grantee's pending access requests.
pub(super) async fn granting(cx: &Cx, skill: &SkillRef, wanted: &NewGrant) -> Result<Vec<Sql>> {
    skills::must_exist(cx, skill, wanted.version).await?;
    let (column, grantee) = grantee(cx, &wanted.to).await?;
    let asker = match wanted.to {
        Grantee::Account(_) => ":grantee",
        Grantee::Publisher(_) => "SELECT account_id FROM members WHERE publisher_id = :grantee",
    };
    let made = event("grant.create", skill.at(wanted.version)).detail(&wanted.to);
    let mut batch = made.for_publisher(&*skill.publisher);
    batch.extend([
        sql!(
            "INSERT INTO grants (skill_id, {column}, version, granted_by, created_at)
             VALUES ({SKILL_ID}, :grantee, :version, :account, :now) ON CONFLICT DO NOTHING"
        ),
        sql!(
            "UPDATE access_requests SET status = 'granted', decided_at = :now
             WHERE skill_id = {SKILL_ID} AND status = 'pending' AND account_id IN ({asker})
               AND :version IS NULL"
        ),
        selecting(&format!(
            "g.skill_id = {SKILL_ID} AND g.{column} = :grantee AND g.version IS :version"
        )),
    ]);
    let bind = |sql: Sql| sql.with("grantee", &grantee).with("version", &wanted.version);
    Ok(skill.bind_all(batch.into_iter().map(bind)))
}

/// Revokes a grant, and returns the ways in which the grantee still has access.
pub async fn revoke(cx: &Cx, skill: &SkillRef, id: Id) -> Result<Vec<OtherAccess>> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    let select = selecting(&format!("g.id = :id AND g.skill_id = {SKILL_ID}")).with("id", &id);
    let grant: Grant = cx.db().first(skill.bind(select)).await?.ok_or(Error::NotFound)?;
    let mut batch = vec![sql!("DELETE FROM grants WHERE id = :id", id = id)];
    let revoked = event("grant.revoke", skill.at(grant.version)).detail(&grant.to);
    batch.extend(revoked.for_publisher(&*skill.publisher));
    let versions = format!("s.id = {SKILL_ID} AND v.number = ifnull(:version, v.number)");
    batch.push(other_access(&grant.to, &versions).with("version", &grant.version));
    Ok(ways(&cx.db().batch(skill.bind_all(batch)).await?.one()?))
}

/// Reads the row of [`other_access`].
pub(super) fn ways(row: &BTreeMap<String, bool>) -> Vec<OtherAccess> {
    let all = [
        ("granted", OtherAccess::Grant),
        ("member", OtherAccess::Membership),
        ("open", OtherAccess::Open),
    ];
    all.into_iter().filter(|(name, _)| row[*name]).map(|(_, way)| way).collect()
}

/// Selects the ways in which `to` may read any version `v` of a skill `s` that matches `which`.
pub(super) fn other_access(to: &Grantee, which: &str) -> Sql {
    let (holders, name) = match to {
        Grantee::Account(name) => ("SELECT id FROM accounts WHERE name = :holder", name),
        Grantee::Publisher(name) => (
            "SELECT account_id FROM members
             WHERE publisher_id = (SELECT id FROM publishers WHERE name = :holder)",
            name,
        ),
    };
    let [granted, member] = [GRANTED, MEMBER].map(|tie| {
        let tie = tie.replace(":account", "h.id");
        format!("EXISTS (SELECT 1 FROM accounts h WHERE h.id IN ({holders}) AND {tie})")
    });
    sql!(
        r#"SELECT max({granted}) AS "granted:bool", max({member}) AS "member:bool",
             max({LEVEL} = 'open') AS "open:bool"
           FROM skills s JOIN versions v ON v.skill_id = s.id
           WHERE {which} AND v.package_id NOT NULL"#,
        holder = name,
    )
}
