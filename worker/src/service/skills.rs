//! What a publisher chooses for a skill: its access level and its store description.

use skillpin_api::{Access, SkillSettings, SkillUpdate};
use skillpin_core::limits::DESCRIPTION_CHARS;

use super::audit::event;
use super::names::prose;
use super::{SKILL_ID, SkillRef, words};
use crate::auth::{Power, open};
use crate::error::{Error, Result};
use crate::http::Cx;
use crate::storage::{Sql, sql};

/// The settings that a publisher can change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Choices {
    pub access: Access,
    pub store_description: Option<String>,
}

impl Choices {
    /// What is not given stays, and an empty description removes it.
    pub fn with(&self, access: Option<Access>, description: Option<&str>) -> Result<Self> {
        let store_description = match description {
            Some(text) => Some(prose("store description", text, DESCRIPTION_CHARS)?),
            None => self.store_description.as_deref(),
        };
        Ok(Self {
            access: access.unwrap_or(self.access),
            store_description: store_description.filter(|text| !text.is_empty()).map(String::from),
        })
    }

    /// Stores only what differs from `before`, so that two changes at once do not undo each other.
    pub fn saving(&self, skill: &SkillRef, before: &Self) -> Vec<Sql> {
        let mut batch = Vec::new();
        if self.access != before.access {
            batch.push(sql!(
                "UPDATE skills SET access = :access WHERE id = {SKILL_ID}",
                access = self.access
            ));
            let changed = event("skill.access", skill).detail(self.access.id());
            batch.extend(changed.for_publisher(&*skill.publisher));
        }
        if self.store_description != before.store_description {
            let text = self.store_description.as_deref();
            batch.push(sql!(
                "UPDATE skills SET store_description = :text, store_words = ifnull(:words, :text)
                 WHERE id = {SKILL_ID}",
                text = text,
                words = text.and_then(words::for_index),
            ));
            let changed = event("skill.describe", skill).detail(text.unwrap_or_default());
            batch.extend(changed.for_publisher(&*skill.publisher));
        }
        skill.bind_all(batch)
    }
}

pub async fn settings(cx: &Cx, skill: &SkillRef) -> Result<SkillSettings> {
    cx.signed_in()?.require(Power::Publish, &skill.publisher)?;
    let select = sql!(
        "SELECT s.access, s.store_description, v.description
         FROM skills s JOIN versions v ON v.id = s.shown_id WHERE s.id = {SKILL_ID}"
    );
    cx.db().first(skill.bind(select)).await?.ok_or(Error::NotFound)
}

pub async fn update(cx: &Cx, skill: &SkillRef, update: &SkillUpdate) -> Result<SkillSettings> {
    let SkillSettings { access, store_description, description } = settings(cx, skill).await?;
    let before = Choices { access, store_description };
    let after = before.with(update.access, update.store_description.as_deref())?;
    cx.db().batch(after.saving(skill, &before)).await?;
    open::forget();
    Ok(SkillSettings {
        access: after.access,
        store_description: after.store_description,
        description,
    })
}

/// For callers with a role in the publisher: fails unless the skill has this version, or any.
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
