//! Yanking and deleting versions.

use skillpin_api::Yank;

use super::audit::{Event, event};
use super::names::required;
use super::{SKILL_ID, SkillRef, skills, upkeep};
use crate::auth::{Power, open};
use crate::error::Result;
use crate::http::Cx;
use crate::limits::YANK_REASON_CHARS;
use crate::log;
use crate::storage::sql;

pub async fn yank(cx: &Cx, skill: &SkillRef, version: u32, yank: &Yank) -> Result<()> {
    cx.signed_in()?.require(Power::Publish, &skill.publisher)?;
    let reason = required("reason", &yank.reason, YANK_REASON_CHARS)?;
    let yanked = event("version.yank", skill.at(Some(version))).detail(reason);
    set_yanked(cx, skill, version, Some(reason), yanked).await
}

pub async fn unyank(cx: &Cx, skill: &SkillRef, version: u32) -> Result<()> {
    cx.signed_in()?.require(Power::Publish, &skill.publisher)?;
    set_yanked(cx, skill, version, None, event("version.unyank", skill.at(Some(version)))).await
}

async fn set_yanked(
    cx: &Cx,
    skill: &SkillRef,
    version: u32,
    reason: Option<&str>,
    event: Event<'_>,
) -> Result<()> {
    skills::must_exist(cx, skill, Some(version)).await?;
    let mut batch = vec![sql!(
        "UPDATE versions SET yanked = :reason WHERE skill_id = {SKILL_ID} AND number = :version",
        reason = reason,
        version = version,
    )];
    batch.extend(event.for_publisher(&*skill.publisher));
    cx.db().batch(skill.bind_all(batch)).await.map(drop)
}

/// Deletes one version, or all. Only the number, the digest, the size and the dates remain.
pub async fn delete(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<()> {
    cx.signed_in()?.require(Power::Manage, &skill.publisher)?;
    skills::must_exist(cx, skill, version).await?;
    let mut batch = vec![
        sql!(
            "UPDATE versions SET package_id = NULL, description = '', words = NULL, license = NULL
             WHERE skill_id = {SKILL_ID} AND number = ifnull(:version, number)
               AND package_id IS NOT NULL",
            version = version,
        ),
        sql!(
            "UPDATE access_requests SET status = 'declined', decided_at = :now
             WHERE status = 'pending'
               AND skill_id = (SELECT id FROM skills WHERE id = {SKILL_ID} AND shown_id IS NULL)"
        ),
    ];
    let action = if version.is_some() { "version.delete" } else { "skill.delete" };
    batch.extend(event(action, skill.at(version)).for_publisher(&*skill.publisher));
    cx.db().batch(skill.bind_all(batch)).await?;
    open::forget();

    // The bytes can no longer be reached, and the hourly upkeep tries again.
    if let Err(error) = upkeep::remove_discarded(cx.db(), cx.bucket()).await {
        log::error("discard", &format!("{error:?}"));
    }
    Ok(())
}
