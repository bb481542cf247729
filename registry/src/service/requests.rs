//! Access requests: asking a publisher for a grant, and approving or declining.

use skillpin_api::{
    Access, AccessRequest, Approval, Grantee, NewAccessRequest, NewGrant, Page, RequestQuery,
    RequestStatus, Scope,
};

use super::audit::event;
use super::paging::page;
use super::rate::{self, Action};
use super::{catalog, grants};
use crate::auth::access::{LEVEL, readable};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::MESSAGE_CHARS;
use crate::model::{SkillRef, checked_text, handle};
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, Sql, sql};

/// SQL: the status of the request `r`. Only the decision is stored; whether the account can read the
/// skill now is worked out, so the two cannot disagree.
pub(super) fn status() -> String {
    let readable = readable("r.account_id");
    let any = |which: &str| {
        format!(
            "EXISTS (SELECT 1 FROM skills s CROSS JOIN versions v ON v.skill_id = s.id
                     WHERE s.id = r.skill_id AND v.package_id NOT NULL AND {which})"
        )
    };
    let (some, lacks) = (any(&readable), any(&format!("NOT {readable}")));
    let is_open = any(&format!("v.id = s.shown_id AND {LEVEL} = 'open'"));
    format!(
        "CASE r.status WHEN 'declined' THEN 'declined'
           WHEN 'pending' THEN iif(NOT r.for_earlier AND {is_open} OR NOT {lacks}, 'granted', 'pending')
           ELSE iif({some}, 'granted', 'revoked') END"
    )
}

/// SQL: selects the requests `r`.
fn requests() -> String {
    format!(
        "SELECT r.id AS cursor, r.id, p.name AS publisher, s.name, a.name AS account, r.message,
           {} AS status, r.created_at, r.decided_at
         FROM access_requests r CROSS JOIN skills s ON s.id = r.skill_id
         JOIN publishers p ON p.id = r.publisher_id JOIN accounts a ON a.id = r.account_id",
        status()
    )
}

pub async fn create(cx: &Cx, skill: &SkillRef, asked: &NewAccessRequest) -> Result<AccessRequest> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    let message = checked_text("message", &asked.message, MESSAGE_CHARS)?;
    rate::count(cx, Action::AccessRequest).await?;
    let detail = catalog::detail(cx, skill, None).await?;
    if detail.versions.iter().all(|version| version.digest.is_some()) {
        return Err(Error::AlreadyAllowed);
    }
    let insert = sql!(
        "INSERT INTO access_requests (skill_id, publisher_id, account_id, message, for_earlier, created_at)
         VALUES ({SKILL_ID}, {PUBLISHER_ID}, :account, :message, :for_earlier, :now)
         ON CONFLICT DO UPDATE SET message = :message, for_earlier = :for_earlier",
        for_earlier = detail.listing.access == Access::Open,
        message = message,
    );
    let asked = event("request.create", skill).for_publisher(&*skill.publisher);
    cx.db().batch(skill.bind_all(asked.into_iter().chain([insert, own_latest()]))).await?.one()
}

/// The caller's last request for a skill.
pub async fn latest(cx: &Cx, skill: &SkillRef) -> Result<Option<AccessRequest>> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    cx.db().first(skill.bind(own_latest())).await
}

fn own_latest() -> Sql {
    let requests = requests();
    sql!(
        "{requests} WHERE r.skill_id = {SKILL_ID} AND r.account_id = :account ORDER BY r.id DESC LIMIT 1"
    )
}

pub async fn sent(cx: &Cx, query: &RequestQuery) -> Result<Page<AccessRequest>> {
    cx.signed_in()?.require_scope(Scope::Read)?;
    page(cx, selecting("r.account_id = :account", query), &query.page).await
}

pub async fn received(
    cx: &Cx,
    publisher: &str,
    query: &RequestQuery,
) -> Result<Page<AccessRequest>> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::Manage, &publisher)?;
    let whose = match query.name {
        Some(_) => format!("r.skill_id = {SKILL_ID}"),
        None => format!("r.publisher_id = {PUBLISHER_ID}"),
    };
    page(cx, selecting(&whose, query).with("publisher", &publisher), &query.page).await
}

fn selecting(whose: &str, query: &RequestQuery) -> Sql {
    let (requests, status) = (requests(), status());
    sql!(
        "{requests} WHERE {whose} AND r.id < :before
           AND (:status IS NULL OR (:status <> 'pending' OR r.status = 'pending') AND {status} = :status)
           AND s.name = ifnull(:name, s.name)
         ORDER BY r.id DESC LIMIT :limit",
        name = query.name.as_deref().map(str::to_ascii_lowercase),
        status = query.status,
    )
}

pub async fn grant(cx: &Cx, id: Id, approval: &Approval) -> Result<AccessRequest> {
    let (skill, account) = answerable(cx, id).await?;
    let granted = event("request.grant", skill.at(approval.version)).detail(&account);
    let wanted = NewGrant { to: Grantee::Account(account), version: approval.version };
    let mut batch = granted.change("pending", "granted").for_publisher(&*skill.publisher);
    batch.extend(grants::granting(cx, &skill, &wanted).await?);
    batch.push(answering(id, RequestStatus::Granted));
    decide(cx, id, batch).await
}

pub async fn decline(cx: &Cx, id: Id) -> Result<AccessRequest> {
    let (skill, account) = answerable(cx, id).await?;
    let mut batch = vec![answering(id, RequestStatus::Declined)];
    let declined = event("request.decline", &skill).detail(account).change("pending", "declined");
    batch.extend(declined.for_publisher(&*skill.publisher));
    decide(cx, id, batch).await
}

fn answering(id: Id, status: RequestStatus) -> Sql {
    sql!(
        "UPDATE access_requests SET status = :status, decided_at = :now WHERE id = :id",
        id = id,
        status = status,
    )
}

/// Returns a request's skill and account. A request that the caller may not answer is a 404.
async fn answerable(cx: &Cx, id: Id) -> Result<(SkillRef, String)> {
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let found: Option<AccessRequest> = cx.db().first(by_id(id)).await?;
    let request = found.filter(|it| caller.require(Permission::Manage, &it.publisher).is_ok());
    request.map(|it| (SkillRef::new(&it.publisher, &it.name), it.account)).ok_or(Error::NotFound)
}

async fn decide(cx: &Cx, id: Id, mut batch: Vec<Sql>) -> Result<AccessRequest> {
    let waiting = sql!("SELECT status = 'pending' FROM access_requests WHERE id = :id", id = id);
    batch.insert(0, waiting.or_abort());
    batch.push(by_id(id));
    cx.db().batch(batch).await.map_err(|error| error.on_conflict(Error::AlreadyDecided))?.one()
}

fn by_id(id: Id) -> Sql {
    let requests = requests();
    sql!("{requests} WHERE r.id = :id", id = id)
}
