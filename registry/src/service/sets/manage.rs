//! Creating, changing and deleting sets.

use skillpin_api::{AgentSkill, NewLink, NewSet, Scope, Set, SetRef};

use super::read::{find, get, links_of};
use super::{bind_all, named, settling_requests};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::SETS_PER_PUBLISHER;
use crate::model::new_handle;
use crate::service::audit::event;
use crate::service::links::{Holder, Others, SET_ID, linking, unlinking};
use crate::storage::{PUBLISHER_ID, Sql, sql};

/// A change to a set can hand out a skill, so it needs what a grant needs.
fn managed(cx: &Cx, publisher: &str, name: &str) -> Result<SetRef> {
    let set = named(publisher, Some(name));
    cx.signed_in()?.require(Permission::Manage, &set.publisher)?.require_scope(Scope::Read)?;
    Ok(set)
}

async fn change(cx: &Cx, set: &SetRef, mut batch: Vec<Sql>) -> Result<()> {
    batch.push(settling_requests());
    cx.db().batch(bind_all(set, batch)).await.map(drop)
}

async fn held(cx: &Cx, set: &SetRef) -> Result<Vec<AgentSkill>> {
    let links = links_of(cx, &[find(cx, set).await?.id]).await?;
    Ok(links.into_iter().map(|link| link.skill).collect())
}

pub async fn create(cx: &Cx, publisher: &str, wanted: &NewSet) -> Result<Set> {
    let SetRef { publisher, .. } = managed(cx, publisher, &wanted.name)?;
    let name = new_handle(&wanted.name)?;
    let (set, most) = (named(&publisher, Some(&name)), SETS_PER_PUBLISHER);
    cx.db().publisher_id(&publisher).await?;
    let has_room = sql!(
        "SELECT count(*) < :most AND {SET_ID} IS NULL FROM sets WHERE publisher_id = {PUBLISHER_ID}",
        most = most
    );
    let insert = sql!(
        "INSERT INTO sets (publisher_id, name, created_at) VALUES ({PUBLISHER_ID}, :set, :now)"
    );
    let mut batch = vec![has_room.or_abort(), insert];
    batch.extend(event("set.create", &set).for_publisher(&*publisher));
    batch.extend(linking(cx, Holder::Set(&set), &[], &wanted.skills, Others::Stay).await?);
    match change(cx, &set, batch).await {
        Err(Error::Conflict) if find(cx, &set).await.is_ok() => Err(Error::HandleTaken { name }),
        Err(error) => {
            Err(error.on_conflict(Error::TooMany { most, things: "sets for a publisher" }))
        }
        Ok(()) => get(cx, &publisher, &name).await,
    }
}

/// Deletes the set and its grants. Its skills stay.
pub async fn delete(cx: &Cx, publisher: &str, name: &str) -> Result<()> {
    let set = managed(cx, publisher, name)?;
    let mut batch = vec![sql!("DELETE FROM sets WHERE id = :id", id = find(cx, &set).await?.id)];
    batch.extend(event("set.delete", &set).for_publisher(&*set.publisher));
    change(cx, &set, batch).await
}

/// Adds skills, or changes which versions of them the set has. It does all or nothing.
pub async fn link(cx: &Cx, publisher: &str, name: &str, wanted: &[NewLink]) -> Result<Set> {
    let set = managed(cx, publisher, name)?;
    let held = held(cx, &set).await?;
    change(cx, &set, linking(cx, Holder::Set(&set), &held, wanted, Others::Stay).await?).await?;
    get(cx, publisher, name).await
}

pub async fn unlink(cx: &Cx, publisher: &str, name: &str, skill: &str) -> Result<()> {
    let set = managed(cx, publisher, name)?;
    let held = held(cx, &set).await?;
    let link = held.iter().find(|link| link.name.as_str().eq_ignore_ascii_case(skill));
    let lacks = || Error::Unavailable { why: format!("{set} has no skill of that name.") };
    let batch = unlinking(Holder::Set(&set), link.ok_or_else(lacks)?);
    change(cx, &set, batch).await
}
