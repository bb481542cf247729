//! Publishers, their quotas and their defaults.

use serde::Deserialize;
use skillpin_api::{
    Access, Membership, NewPublisher, Publisher, PublisherSettings, PublisherUpdate, Role, Scope,
    Storage,
};
use skillpin_core::byte_size;

use super::audit::event;
use super::members;
use super::paging::MAX_ID;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::PUBLISHERS_PER_ACCOUNT;
use crate::model::{handle, new_handle};
use crate::storage::{Id, Sql, sql};

#[derive(Deserialize)]
struct Row {
    #[serde(flatten)]
    storage: Storage,
    default_access: Access,
}

pub async fn get(cx: &Cx, name: &str) -> Result<Publisher> {
    let name = handle(name);
    let row = find(cx, &name).await?.ok_or(Error::NotFound)?;
    let is_member = cx.caller().is_some_and(|it| it.require(Permission::SeeMembers, &name).is_ok());
    let (storage, default_access) = is_member.then_some((row.storage, row.default_access)).unzip();
    let role = cx.caller().and_then(|caller| caller.role_in(&name));
    Ok(Publisher { name, role, storage, default_access })
}

/// Returns the default access of each publisher that the caller may publish as, unless private.
pub async fn defaults(cx: &Cx) -> Result<Vec<(String, Access)>> {
    #[derive(Deserialize)]
    struct Chosen {
        name: String,
        default_access: Access,
    }
    let Some(viewer) = cx.viewer() else { return Ok(Vec::new()) };
    let which = if viewer.operator { "1" } else { "name IN (SELECT value FROM json_each(:own))" };
    let select = sql!(
        "SELECT name, default_access FROM publishers
         WHERE default_access IN ('listed', 'open') AND {which}",
        own = viewer.publishers,
    );
    let chosen: Vec<Chosen> = cx.db().all(select).await?;
    Ok(chosen.into_iter().map(|it| (it.name, it.default_access)).collect())
}

async fn find(cx: &Cx, name: &str) -> Result<Option<Row>> {
    let select = sql!(
        "SELECT used_bytes AS used, ifnull(quota_bytes, :quota) AS quota,
           ifnull(default_access, 'private') AS default_access
         FROM publishers WHERE name = :name",
        name = name,
        quota = cx.settings().quota_bytes,
    );
    cx.db().first(select).await
}

pub async fn create(cx: &Cx, wanted: &NewPublisher) -> Result<Publisher> {
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let name = new_handle(&wanted.name)?;
    let most = PUBLISHERS_PER_ACCOUNT;
    let holder = sql!("SELECT id FROM accounts WHERE name = :name AND id <> :account", name = name);
    if !caller.is_operator() && cx.db().value::<Id>(holder).await?.is_some() {
        return Err(Error::HandleTaken { name });
    }
    let mut batch = making(&name);
    // The operator is an owner of every publisher without being a member.
    if !caller.is_operator() {
        let room = sql!(
            "SELECT count(*) <= :most FROM publishers WHERE created_by = :account",
            most = most
        );
        batch.push(room.or_abort());
        let place = Membership { publisher: name.clone(), role: Role::Owner };
        batch.extend(members::joining(&caller.name, &place));
    }
    match cx.db().batch(batch).await {
        Err(Error::Conflict) if find(cx, &name).await?.is_some() => {
            return Err(Error::HandleTaken { name });
        }
        Err(error) => {
            return Err(
                error.on_conflict(Error::TooMany { most, things: "publishers for an account" })
            );
        }
        Ok(_) => {}
    }
    let storage = Storage { used: 0, quota: cx.settings().quota_bytes };
    Ok(Publisher {
        name,
        role: Some(Role::Owner),
        storage: Some(storage),
        default_access: Some(Access::default()),
    })
}

/// Inserts a publisher, or aborts the transaction if the name is taken.
fn making(name: &str) -> Vec<Sql> {
    let mut batch = vec![
        sql!("NOT EXISTS (SELECT 1 FROM publishers WHERE name = :name)", name = name).or_abort(),
        inserting(name),
    ];
    batch.extend(event("publisher.create", format!("@{name}")).for_publisher(name));
    batch
}

/// Inserts a publisher unless it exists.
pub(super) fn inserting(name: &str) -> Sql {
    sql!(
        "INSERT INTO publishers (name, created_by, created_at) VALUES (:name, :account, :now)
         ON CONFLICT DO NOTHING",
        name = name,
    )
}

pub async fn update(cx: &Cx, name: &str, update: &PublisherUpdate) -> Result<Publisher> {
    cx.signed_in()?.require_operator()?;
    let Publisher { name, .. } = get(cx, name).await?;
    let quota = update.quota.map(|bytes| bytes.min(MAX_ID));
    let mut batch = vec![sql!(
        "UPDATE publishers SET quota_bytes = :quota WHERE name = :name",
        name = name,
        quota = quota,
    )];
    let was = sql!("SELECT quota_bytes FROM publishers WHERE name = :name", name = name);
    let [was, now] =
        [cx.db().value(was).await?, quota].map(|it| it.map_or("the default".into(), byte_size));
    let changed = event("publisher.quota", format!("@{name}")).detail(&now).change(was, &now);
    batch.extend(changed.for_publisher(&*name));
    cx.db().batch(batch).await?;
    get(cx, &name).await
}

pub async fn configure(cx: &Cx, name: &str, settings: &PublisherSettings) -> Result<Publisher> {
    cx.signed_in()?.require(Permission::Own, &handle(name))?;
    let Publisher { name, .. } = get(cx, name).await?;
    let was = sql!(
        "SELECT ifnull(default_access, 'private') FROM publishers WHERE name = :name",
        name = name
    );
    let level = settings.default_access.id();
    let changed = event("publisher.default_access", format!("@{name}")).detail(level);
    let mut batch = changed.change_of(was, level).for_publisher(&*name);
    batch.push(sql!(
        "UPDATE publishers SET default_access = :access WHERE name = :name",
        name = name,
        access = settings.default_access,
    ));
    cx.db().batch(batch).await?;
    get(cx, &name).await
}
