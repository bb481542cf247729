//! Publishers, their quotas and their defaults.

use serde::Deserialize;
use skillpin_api::{
    Access, Membership, NewPublisher, Publisher, PublisherSettings, PublisherUpdate, Role, Scope,
    Storage,
};
use skillpin_core::byte_size;

use super::audit::event;
use super::paging::MAX_ID;
use super::{lookalikes, members};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::{PUBLISHER_DESCRIPTION_CHARS, PUBLISHERS_PER_ACCOUNT};
use crate::model::{checked_text, handle, new_handle};
use crate::storage::{Id, Sql, sql};

#[derive(Deserialize)]
struct Row {
    #[serde(flatten)]
    storage: Storage,
    description: Option<String>,
    default_access: Access,
    require_review: bool,
    show_provenance: bool,
}

pub async fn get(cx: &Cx, name: &str) -> Result<Publisher> {
    let name = handle(name);
    let row = find(cx, &name).await?.ok_or(Error::NotFound)?;
    let is_member = cx.caller().is_some_and(|it| it.require(Permission::SeeMembers, &name).is_ok());
    let role = cx.caller().and_then(|caller| caller.role_in(&name));
    Ok(Publisher {
        name,
        description: row.description,
        role,
        storage: is_member.then_some(row.storage),
        default_access: is_member.then_some(row.default_access),
        require_review: is_member.then_some(row.require_review),
        show_provenance: is_member.then_some(row.show_provenance),
    })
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
    Ok(chosen
        .into_iter()
        .map(|it| (it.name, it.default_access.min(viewer.widest_access)))
        .collect())
}

async fn find(cx: &Cx, name: &str) -> Result<Option<Row>> {
    let select = sql!(
        r#"SELECT description, used_bytes AS used, ifnull(quota_bytes, :quota) AS quota,
           ifnull(default_access, 'private') AS default_access,
             require_review AS "require_review:bool", show_provenance AS "show_provenance:bool"
           FROM publishers WHERE name = :name"#,
        name = name,
        quota = cx.settings().quota_bytes,
    );
    cx.db().first(select).await
}

pub async fn create(cx: &Cx, wanted: &NewPublisher) -> Result<Publisher> {
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let name = new_handle(&wanted.name)?;
    let most = PUBLISHERS_PER_ACCOUNT;
    if !caller.makes_publishers(cx.settings()) {
        let who = cx.settings().publisher_makers.to_string();
        return Err(Error::Restricted { who, what: "make a publisher".into() });
    } else if !caller.is_operator() && cx.settings().entitles(&name) {
        // Its maker would otherwise get the rights that the settings give its members.
        return Err(Error::HandleTaken { name });
    }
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
        let is_distinct = lookalikes::holder(&name).within(|it| format!("NOT EXISTS ({it})"));
        batch.insert(0, is_distinct.or_abort());
        let place = Membership { publisher: name.clone(), role: Role::Owner };
        batch.extend(members::joining(&caller.name, &place));
    }
    match cx.db().batch(batch).await {
        Err(Error::Conflict) if find(cx, &name).await?.is_some() => {
            return Err(Error::HandleTaken { name });
        }
        Err(Error::Conflict) => {
            return Err(match cx.db().value(lookalikes::holder(&name)).await? {
                Some(other) => Error::LookAlike { name, other },
                None => Error::TooMany { most, things: "publishers for an account" },
            });
        }
        outcome => outcome?,
    };
    let storage = Storage { used: 0, quota: cx.settings().quota_bytes };
    Ok(Publisher {
        name,
        description: None,
        role: Some(Role::Owner),
        storage: Some(storage),
        default_access: Some(Access::default()),
        require_review: Some(false),
        show_provenance: Some(false),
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
    let caller = cx.signed_in()?.require(Permission::Own, &handle(name))?;
    let Publisher { name, .. } = get(cx, name).await?;
    let PublisherSettings { default_access, require_review, show_provenance, .. } = *settings;
    let description = settings.description.as_deref();
    let description = description
        .map(|it| checked_text("description", it, PUBLISHER_DESCRIPTION_CHARS))
        .transpose()?;
    let widest = caller.widest_access(cx.settings());
    cx.settings().require_level(default_access.unwrap_or_default(), widest)?;

    let switch = |on: bool| if on { "on" } else { "off" };
    let mut batch = Vec::new();
    for (action, was, value) in [
        ("publisher.describe", "description", description),
        (
            "publisher.default_access",
            "ifnull(default_access, 'private')",
            default_access.map(Access::id),
        ),
        (
            "publisher.require_review",
            "iif(require_review, 'on', 'off')",
            require_review.map(switch),
        ),
        (
            "publisher.show_provenance",
            "iif(show_provenance, 'on', 'off')",
            show_provenance.map(switch),
        ),
    ] {
        let Some(value) = value else { continue };
        let was = sql!("SELECT {was} FROM publishers WHERE name = :name", name = name);
        let changed = event(action, format!("@{name}")).detail(value).change_of(was, value);
        batch.extend(changed.for_publisher(&*name));
    }
    batch.push(sql!(
        "UPDATE publishers SET default_access = ifnull(:access, default_access),
           description = nullif(ifnull(:description, description), ''),
           require_review = ifnull(:review, require_review),
           show_provenance = ifnull(:provenance, show_provenance)
         WHERE name = :name",
        name = name,
        description = description,
        access = default_access,
        review = require_review,
        provenance = show_provenance,
    ));
    cx.db().batch(batch).await?;
    get(cx, &name).await
}
