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

const GRANTS: &str = r#"
    SELECT g.id AS cursor, g.id, g.version, giver.name AS granted_by, g.created_at,
      iif(a.id IS NULL, json_object('publisher', p.name), json_object('account', a.name)) AS "to:json"
    FROM grants g JOIN accounts giver ON giver.id = g.granted_by
    LEFT JOIN accounts a ON a.id = g.account_id LEFT JOIN publishers p ON p.id = g.publisher_id"#;

pub async fn list(cx: &Cx, skill: &SkillRef, query: &PageQuery) -> Result<Page<Grant>> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    skills::must_exist(cx, skill, None).await?;
    let select = sql!(
        "{GRANTS} WHERE g.skill_id = {SKILL_ID} AND g.id < :before ORDER BY g.id DESC LIMIT :limit"
    );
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
    let (column, grantee) = match &wanted.to {
        Grantee::Account(name) => ("account_id", cx.db().account_id(name).await?),
        Grantee::Publisher(name) => ("publisher_id", cx.db().publisher_id(name).await?),
    };
    let asker = match wanted.to {
        Grantee::Account(_) => ":grantee",
        Grantee::Publisher(_) => "SELECT account_id FROM members WHERE publisher_id = :grantee",
    };
    let made = event("grant.create", skill.at(wanted.version)).detail(&wanted.to);
    let mut batch = Vec::from(made.for_publisher(&*skill.publisher));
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
        sql!("{GRANTS} WHERE g.skill_id = {SKILL_ID} AND g.{column} = :grantee AND g.version IS :version"),
    ]);
    let bind = |sql: Sql| sql.with("grantee", &grantee).with("version", &wanted.version);
    Ok(skill.bind_all(batch.into_iter().map(bind)))
}

/// Revokes a grant, and returns the ways in which the grantee still has access.
pub async fn revoke(cx: &Cx, skill: &SkillRef, id: Id) -> Result<Vec<OtherAccess>> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    let select = sql!("{GRANTS} WHERE g.id = :id AND g.skill_id = {SKILL_ID}", id = id);
    let grant: Grant = cx.db().first(skill.bind(select)).await?.ok_or(Error::NotFound)?;
    let mut batch = vec![
        sql!("DELETE FROM grants WHERE id = :id", id = id),
        revoke_ungranted_requests(&format!("r.skill_id = {SKILL_ID}")),
    ];
    let revoked = event("grant.revoke", skill.at(grant.version)).detail(&grant.to);
    batch.extend(revoked.for_publisher(&*skill.publisher));
    batch.push(other_access(&grant));
    let ways: BTreeMap<String, bool> = cx.db().batch(skill.bind_all(batch)).await?.one()?;
    let all = [
        ("granted", OtherAccess::Grant),
        ("member", OtherAccess::Membership),
        ("open", OtherAccess::Open),
    ];
    Ok(all.into_iter().filter(|(name, _)| ways[*name]).map(|(_, way)| way).collect())
}

fn other_access(grant: &Grant) -> Sql {
    let (holders, name) = match &grant.to {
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
           WHERE s.id = {SKILL_ID} AND v.package_id NOT NULL AND v.number = ifnull(:version, v.number)"#,
        holder = name,
        version = grant.version,
    )
}

/// Marks granted requests `r` that match `which` as revoked, if their account has no grant left.
pub(super) fn revoke_ungranted_requests(which: &str) -> Sql {
    sql!(
        "UPDATE access_requests AS r SET status = 'revoked', decided_at = :now
         WHERE {which} AND status = 'granted'
           AND NOT EXISTS (SELECT 1 FROM grants WHERE account_id = r.account_id AND skill_id = r.skill_id)
           AND NOT EXISTS (SELECT 1 FROM members m CROSS JOIN grants g USING (publisher_id)
                           WHERE m.account_id = r.account_id AND g.skill_id = r.skill_id)"
    )
}
