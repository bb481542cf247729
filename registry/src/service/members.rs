//! Who belongs to a publisher.

use skillpin_api::{Member, Membership, OtherAccess, Page, PageQuery, Role, Scope};

use super::audit::{Event, event};
use super::paging::page;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::model::handle;
use crate::storage::{Id, PUBLISHER_ID, Sql, sql};

pub(super) const MEMBER_ID: &str = "(SELECT id FROM accounts WHERE name = :member)";
/// SQL: the owners of the publisher whose id comes next.
const OWNERS: &str = "SELECT account_id FROM members WHERE role = 'owner' AND publisher_id =";
const MEMBERS: &str = "SELECT m.id AS cursor, a.name AS account, m.role, m.group_role, m.joined_at
    FROM members m JOIN accounts a ON a.id = m.account_id AND NOT a.machine";

pub async fn list(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<Member>> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::SeeMembers, &publisher)?;
    let select = sql!(
        "{MEMBERS} WHERE m.publisher_id = {PUBLISHER_ID} AND m.id < :before
         ORDER BY m.id DESC LIMIT :limit",
        publisher = publisher,
    );
    page(cx, select, query).await
}

/// The caller's publishers. The operator is an owner of all.
pub async fn places(cx: &Cx, query: &PageQuery) -> Result<Page<Membership>> {
    let (role, which) = match cx.signed_in()?.is_operator() {
        true => ("'owner'", "publishers p WHERE p.id"),
        false => (
            "m.role",
            "members m CROSS JOIN publishers p ON p.id = m.publisher_id
             WHERE m.account_id = :account AND +p.id",
        ),
    };
    let select = sql!(
        "SELECT p.id AS cursor, p.name AS publisher, {role} AS role FROM {which} < :before
         ORDER BY p.id DESC LIMIT :limit"
    );
    page(cx, select, query).await
}

pub async fn get(cx: &Cx, publisher: &str, account: &str) -> Result<Member> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::Own, &publisher)?;
    find(cx, &publisher, &handle(account)).await
}

async fn find(cx: &Cx, publisher: &str, account: &str) -> Result<Member> {
    let select = sql!(
        "{MEMBERS} WHERE m.publisher_id = {PUBLISHER_ID} AND a.name = :member",
        publisher = publisher,
        member = account,
    );
    cx.db().first(select).await?.ok_or(Error::NotFound)
}

pub(super) fn joining(account: &str, Membership { publisher, role }: &Membership) -> Vec<Sql> {
    let was = role_now().with("publisher", publisher).with("member", account);
    let joined = event("member.join", account).detail(role.id()).change_of(was, role.id());
    let mut batch = joined.by(account).for_publisher(publisher.as_str());
    batch.push(sql!(
        "INSERT INTO members (publisher_id, account_id, role, joined_at)
         VALUES ({PUBLISHER_ID}, {MEMBER_ID}, :role, :now)
         ON CONFLICT DO UPDATE SET role = :role, own_role = iif(role = :role, own_role, :role)",
        publisher = publisher,
        member = account,
        role = role,
    ));
    batch
}

/// SQL: the role of `:member` in `:publisher`.
fn role_now() -> Sql {
    sql!(
        "SELECT role FROM members WHERE publisher_id = {PUBLISHER_ID} AND account_id = {MEMBER_ID}"
    )
}

pub async fn set_role(cx: &Cx, publisher: &str, account: &str, role: Role) -> Result<Member> {
    let (publisher, account) = (handle(publisher), handle(account));
    cx.signed_in()?.require(Permission::Own, &publisher)?;
    let update = sql!(
        "UPDATE members SET role = :role, own_role = nullif(:role, group_role)
         WHERE publisher_id = {PUBLISHER_ID} AND account_id = {MEMBER_ID}",
        role = role,
    );
    let changed = event("member.role", &account).detail(role.id()).change_of(role_now(), role.id());
    Ok(Member {
        role,
        ..change(cx, &publisher, &account, Some(role), vec![update], changed).await?
    })
}

/// Removes a member, with their grants to the publisher's skills. An owner may remove anyone, and
/// anyone may leave. Reports whether they still have a grant through another publisher.
pub async fn remove(cx: &Cx, publisher: &str, account: &str) -> Result<Vec<OtherAccess>> {
    let (publisher, account) = (handle(publisher), handle(account));
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    if caller.name != account {
        caller.require(Permission::Own, &publisher)?;
    }
    let removed = event("member.remove", &account).change_of(role_now(), "");
    change(cx, &publisher, &account, None, leaving(), removed).await?;
    let shared = sql!(
        "SELECT g.id FROM members m CROSS JOIN grants g USING (publisher_id)
         CROSS JOIN skills s ON s.id = g.skill_id
         WHERE m.account_id = {MEMBER_ID} AND s.publisher_id = {PUBLISHER_ID}
         UNION ALL SELECT g.id FROM members m CROSS JOIN set_grants g USING (publisher_id)
         WHERE m.account_id = {MEMBER_ID} AND g.owner_id = {PUBLISHER_ID} LIMIT 1",
        member = account,
        publisher = publisher,
    );
    Ok(Vec::from_iter(cx.db().value::<Id>(shared).await?.map(|_| OtherAccess::Grant)))
}

/// Takes `:member` out of `:publisher`, with their grants to its skills.
pub(super) fn leaving() -> Vec<Sql> {
    let delete = sql!(
        "DELETE FROM members WHERE publisher_id = {PUBLISHER_ID} AND account_id = {MEMBER_ID}"
    );
    let ungrant = sql!(
        "DELETE FROM grants AS g WHERE account_id = {MEMBER_ID}
           AND (SELECT publisher_id FROM skills WHERE id = g.skill_id) = {PUBLISHER_ID}"
    );
    let ungrant_sets =
        sql!("DELETE FROM set_grants WHERE account_id = {MEMBER_ID} AND owner_id = {PUBLISHER_ID}");
    vec![delete, ungrant, ungrant_sets]
}

/// Deletes the invitations of `:member` unless they still own `:publisher`, since they could use
/// one to rejoin.
pub(super) fn withdrawing_links() -> Sql {
    sql!(
        "DELETE FROM invitations WHERE publisher_id = {PUBLISHER_ID} AND created_by = {MEMBER_ID}
           AND created_by NOT IN ({OWNERS} {PUBLISHER_ID})"
    )
}

/// Runs `batch`, which leaves a member with `role`, and returns their previous state. Only the operator may remove or
/// demote the last owner.
async fn change(
    cx: &Cx,
    publisher: &str,
    account: &str,
    role: Option<Role>,
    mut batch: Vec<Sql>,
    event: Event<'_>,
) -> Result<Member> {
    let bind = |sql: Sql| sql.with("publisher", publisher).with("member", account);
    let before = find(cx, publisher, account).await?;

    if let Some(given) = before.group_role.filter(|given| Some(*given) > role) {
        return Err(Error::GroupRole { role: given });
    }
    batch.push(withdrawing_links());
    if before.role == Role::Owner && !cx.signed_in()?.is_operator() {
        batch.push(sql!("EXISTS ({OWNERS} {PUBLISHER_ID})").or_abort());
    }
    let batch = event.for_publisher(publisher).into_iter().chain(batch).map(bind).collect();
    cx.db().batch(batch).await.map_err(|error| error.on_conflict(Error::LastOwner))?;
    Ok(before)
}
