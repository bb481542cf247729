//! Yanking and deleting versions.

use skillpin_api::Yank;

use super::audit::{Event, event};
use super::{skills, upkeep};
use crate::auth::{Cx, Permission};
use crate::error::Result;
use crate::limits::YANK_REASON_CHARS;
use crate::model::{SkillRef, required};
use crate::storage::{SKILL_ID, Sql, sql};

/// SQL: the skill's versions with the same digest as `:version`. A block applies to all of them.
fn twins() -> String {
    format!(
        "skill_id = {SKILL_ID} AND digest =
           (SELECT digest FROM versions WHERE skill_id = {SKILL_ID} AND number = :version)"
    )
}

/// SQL: the state of the version `:version`, for the audit log.
fn was() -> Sql {
    sql!(
        "SELECT CASE WHEN blocked THEN 'blocked' WHEN yanked NOT NULL THEN 'yanked' ELSE 'available' END
         FROM versions WHERE skill_id = {SKILL_ID} AND number = :version"
    )
}

/// Yanking a blocked version again changes the reason, and leaves it blocked.
pub async fn yank(cx: &Cx, skill: &SkillRef, version: u32, yank: &Yank) -> Result<()> {
    cx.signed_in()?.require(Permission::Publish, &skill.publisher)?;
    let reason = required("reason", &yank.reason, YANK_REASON_CHARS)?;
    let (action, twins) = (if yank.block { "version.block" } else { "version.yank" }, twins());
    // The block comes first, so that the log has no yank before it.
    let blocking = yank.block.then(|| {
        sql!("UPDATE versions SET blocked = 1, yanked = ifnull(yanked, :reason) WHERE {twins}")
    });
    let stays_blocked = !yank.block && {
        let select = skill.bind(was()).with("version", &version);
        cx.db().value::<String>(select).await?.is_some_and(|state| state == "blocked")
    };
    let now = if yank.block || stays_blocked { "blocked" } else { "yanked" };
    let yanked = event(action, skill.at(Some(version))).detail(reason).change_of(was(), now);
    change(cx, skill, version, Some(reason), blocking.into_iter().chain([yanking()]), yanked).await
}

pub async fn unyank(cx: &Cx, skill: &SkillRef, version: u32) -> Result<()> {
    cx.signed_in()?.require(Permission::Publish, &skill.publisher)?;
    let twins = twins();
    let unblocking = sql!("UPDATE versions SET blocked = 0 WHERE {twins}");
    let undone = event("version.unyank", skill.at(Some(version))).change_of(was(), "available");
    change(cx, skill, version, None, [yanking(), unblocking], undone).await
}

fn yanking() -> Sql {
    sql!("UPDATE versions SET yanked = :reason WHERE skill_id = {SKILL_ID} AND number = :version")
}

async fn change(
    cx: &Cx,
    skill: &SkillRef,
    version: u32,
    reason: Option<&str>,
    updates: impl IntoIterator<Item = Sql>,
    event: Event<'_>,
) -> Result<()> {
    skills::must_exist(cx, skill, Some(version)).await?;
    let batch = event.for_publisher(&*skill.publisher).into_iter().chain(updates);
    let bind = |sql: Sql| sql.with("reason", &reason).with("version", &version);
    cx.db().batch(skill.bind_all(batch.map(bind))).await?;
    cx.registry().open_packages.invalidate();
    Ok(())
}

/// Deletes one version, or all. Only the number, the digest, the size, the dates and the entries
/// of the log remain.
pub async fn delete(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<()> {
    cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    skills::must_exist(cx, skill, version).await?;
    let mut batch = vec![sql!(
        "UPDATE versions SET package_id = NULL, description = '', words = NULL, license = NULL,
               origin = NULL, source = NULL, note = NULL
             WHERE skill_id = {SKILL_ID} AND number = ifnull(:version, number)
               AND package_id IS NOT NULL",
        version = version,
    )];
    batch.extend(skills::revoke_if_empty());
    let action = if version.is_some() { "version.delete" } else { "skill.delete" };
    batch.extend(event(action, skill.at(version)).for_publisher(&*skill.publisher));
    cx.db().batch(skill.bind_all(batch)).await?;
    cx.registry().open_packages.invalidate();

    upkeep::remove_discarded_now(cx).await;
    Ok(())
}
