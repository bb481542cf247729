//! A skill's settings: its access level, its store description and its tags.

use std::collections::BTreeSet;

use skillpin_api::{Access, SkillSettings, SkillUpdate};
use skillpin_core::limits::DESCRIPTION_CHARS;

use super::audit::event;
use super::words;
use crate::auth::access::LEVEL;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::TAGS_PER_SKILL;
use crate::model::{SkillRef, checked_text, tag};
use crate::storage::{SKILL_ID, Sql, sql};

/// The settings that a publisher can change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct SkillChoices {
    pub access: Access,
    pub store_description: Option<String>,
}

impl SkillChoices {
    /// Applies changes. `None` keeps the current value, and an empty description removes it.
    pub fn with(&self, access: Option<Access>, description: Option<&str>) -> Result<Self> {
        let store_description = match description {
            Some(text) => Some(checked_text("store description", text, DESCRIPTION_CHARS)?),
            None => self.store_description.as_deref(),
        };
        Ok(Self {
            access: access.unwrap_or(self.access),
            store_description: store_description.filter(|text| !text.is_empty()).map(String::from),
        })
    }

    /// Saves only the fields that differ from `before`, so that concurrent edits do not undo each
    /// other. It never makes an existing version more public; [`lift_access_ceiling`] does that.
    pub fn saving(&self, skill: &SkillRef, before: &Self) -> Vec<Sql> {
        let mut batch = Vec::new();
        if self.access != before.access {
            let level = self.access.id();
            let was = sql!("SELECT access FROM skills WHERE id = {SKILL_ID}");
            let changed = event("skill.access", skill).detail(level).change_of(was, level);
            batch.extend(changed.for_publisher(&*skill.publisher));
            // Cap existing versions at the stored level, which may be stricter than `before`.
            batch.push(sql!(
                "UPDATE versions AS v SET access_ceiling = {LEVEL} FROM skills s
                 WHERE s.id = {SKILL_ID} AND v.skill_id = s.id
                   AND s.access NOT IN ('open', :access) AND :access <> 'private'",
                access = self.access
            ));
            batch.push(sql!(
                "UPDATE skills SET access = :access WHERE id = {SKILL_ID}",
                access = self.access
            ));
        }
        if self.store_description != before.store_description {
            let text = self.store_description.as_deref();
            let was = sql!("SELECT store_description FROM skills WHERE id = {SKILL_ID}");
            let now = text.unwrap_or_default();
            let changed = event("skill.describe", skill).detail(now).change_of(was, now);
            batch.extend(changed.for_publisher(&*skill.publisher));
            batch.push(sql!(
                "UPDATE skills SET store_description = :text, store_words = ifnull(:words, :text)
                 WHERE id = {SKILL_ID}",
                text = text,
                words = text.and_then(words::for_index),
            ));
        }
        skill.bind_all(batch)
    }

    /// For a caller who may not give a skill this level: aborts if the stored level is no longer
    /// that of `before`, since [`Self::saving`] could then widen it.
    pub fn only_narrowing(&self, skill: &SkillRef, before: &Self) -> Option<Sql> {
        let same = sql!(
            "SELECT access = :access FROM skills WHERE id = {SKILL_ID}",
            access = before.access
        );
        (self.access != before.access).then(|| skill.bind(same).or_abort())
    }
}

/// Lifts the access ceiling of `versions`, and of the latest if `latest` is set, so that they
/// follow the skill's level.
pub(super) fn lift_access_ceiling(skill: &SkillRef, latest: bool, versions: &[u32]) -> Sql {
    skill.bind(sql!(
        "UPDATE versions AS v SET access_ceiling = NULL FROM skills s
         WHERE s.id = {SKILL_ID} AND v.skill_id = s.id AND v.access_ceiling NOT NULL
           AND ((:latest AND v.id = s.shown_id AND v.yanked IS NULL)
                OR v.number IN (SELECT value FROM json_each(:versions)))",
        latest = u8::from(latest),
        versions = versions,
    ))
}

pub async fn settings(cx: &Cx, skill: &SkillRef) -> Result<SkillSettings> {
    cx.signed_in()?.require(Permission::Publish, &skill.publisher)?;
    cx.db().first(selecting(skill)).await?.ok_or(Error::NotFound)
}

fn selecting(skill: &SkillRef) -> Sql {
    skill.bind(sql!(
        r#"SELECT s.access, s.store_description, shown.description,
             ifnull(s.tags, '[]') AS "tags:json", s.binding AS "binding:json",
             (SELECT json_group_array(v.number ORDER BY v.number DESC) FROM versions v
              WHERE v.skill_id = s.id AND v.package_id NOT NULL AND {LEVEL} <> s.access
             ) AS "held_back:json"
           FROM skills s JOIN versions shown ON shown.id = s.shown_id WHERE s.id = {SKILL_ID}"#
    ))
}

pub async fn update(cx: &Cx, skill: &SkillRef, update: &SkillUpdate) -> Result<SkillSettings> {
    let SkillSettings { access, store_description, tags, .. } = settings(cx, skill).await?;
    let before = SkillChoices { access, store_description };
    let after = before.with(update.access, update.store_description.as_deref())?;
    let widest = cx.signed_in()?.widest_access(cx.settings());
    if after.access > before.access || !update.versions.is_empty() {
        cx.settings().require_level(after.access, widest)?;
    }
    let may_widen = after.access <= widest;
    let mut batch = Vec::from_iter(after.only_narrowing(skill, &before).filter(|_| !may_widen));
    batch.extend(after.saving(skill, &before));
    if let Some(wanted) = &update.tags {
        batch.extend(tagging(skill, &tags, wanted)?);
    }
    if !update.versions.is_empty() {
        let unknown = sql!(
            "SELECT value FROM json_each(:versions) WHERE NOT EXISTS (SELECT 1 FROM versions
               WHERE skill_id = {SKILL_ID} AND number = value AND package_id NOT NULL)",
            versions = update.versions,
        );
        if let Some(number) = cx.db().value(skill.bind(unknown)).await? {
            let why = format!("There is no {}, so nothing was changed.", skill.at(Some(number)));
            return Err(Error::bad_request(why));
        }
        let numbers: Vec<_> = update.versions.iter().map(u32::to_string).collect();
        let detail = format!("{}: {}", after.access.id(), numbers.join(", "));
        let was = sql!(
            "SELECT group_concat(level || :colon || numbers, '; ') FROM (
               SELECT {LEVEL} AS level, group_concat(v.number, ', ') AS numbers
               FROM skills s CROSS JOIN versions v ON v.skill_id = s.id WHERE s.id = {SKILL_ID}
                 AND v.number IN (SELECT value FROM json_each(:versions)) GROUP BY 1)",
            colon = ": ",
            versions = update.versions,
        );
        let changed =
            event("version.access", skill).detail(&detail).change_of(skill.bind(was), &detail);
        batch.extend(changed.for_publisher(&*skill.publisher));
    }
    batch.extend([
        lift_access_ceiling(skill, may_widen && update.access.is_some(), &update.versions),
        selecting(skill),
    ]);
    let saved = cx.db().batch(batch).await?;
    cx.registry().open_packages.invalidate();
    saved.all()?.pop().ok_or(Error::NotFound)
}

fn tagging(skill: &SkillRef, before: &[String], typed: &[String]) -> Result<Vec<Sql>> {
    let given = typed.iter().filter(|it| !it.trim().is_empty());
    let tags = Vec::from_iter(given.map(|it| tag(it)).collect::<Result<BTreeSet<_>>>()?);
    if tags.len() > TAGS_PER_SKILL {
        return Err(Error::bad_request(format!("A skill has at most {TAGS_PER_SKILL} tags.")));
    } else if tags == before {
        return Ok(Vec::new());
    }
    let changed = event("skill.tag", skill).change(before.join(", "), tags.join(", "));
    let mut batch = changed.for_publisher(&*skill.publisher);
    batch.push(sql!(
        "UPDATE skills SET tags = nullif(:tags, '[]') WHERE id = {SKILL_ID}",
        tags = tags
    ));
    Ok(skill.bind_all(batch))
}

/// If the skill has no versions left, ends its tags, its grants, its links from agents and sets, and
/// its access requests, so that a new skill of the same name does not inherit them.
pub(super) fn revoke_if_empty() -> [Sql; 5] {
    let vacant = format!("(SELECT id FROM skills WHERE id = {SKILL_ID} AND shown_id IS NULL)");
    [
        sql!("UPDATE skills SET tags = NULL WHERE id = {vacant}"),
        sql!("DELETE FROM grants WHERE skill_id = {vacant}"),
        sql!("DELETE FROM set_skills WHERE skill_id = {vacant}"),
        sql!("UPDATE agent_skills SET ended = 1 WHERE skill_id = {vacant}"),
        sql!(
            "UPDATE access_requests SET decided_at = :now,
               status = iif(status = 'pending', 'declined', 'revoked')
             WHERE skill_id = {vacant} AND status IN ('pending', 'granted')"
        ),
    ]
}

/// Fails unless the skill has this version or, for `None`, any. It does not check access, so check
/// the caller's role first.
pub(super) async fn must_exist(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<()> {
    let select = sql!(
        "SELECT max(package_id IS NOT NULL) FROM versions
         WHERE skill_id = {SKILL_ID} AND number = ifnull(:version, number)",
        version = version,
    );
    match cx.db().value::<u8>(skill.bind(select)).await? {
        None => Err(Error::NotFound),
        Some(0) => Err(Error::Deleted),
        Some(_) => Ok(()),
    }
}
