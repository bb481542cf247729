//! What an upload will do, given what is already published.

use serde::Deserialize;
use skillpin_api::{Access, PublishOptions};
use skillpin_core::Digest;

use super::gate::Admitted;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::VERSIONS_PER_SKILL;
use crate::model::SkillRef;
use crate::service::skills::SkillChoices;
use crate::storage::{Id, sql};

#[derive(Debug)]
pub struct Plan {
    /// Whether a version is created. False if the upload equals the latest version.
    pub creates: bool,
    /// The expected version number. A concurrent publish may take it first.
    pub version: u32,
    /// Whether the skill is new, or has only deleted versions.
    pub vacant: bool,
    /// Whether the upload may have the same digest as a yanked or deleted version.
    pub allow_withdrawn: bool,
    pub before: SkillChoices,
    pub after: SkillChoices,
}

/// The current state of the publisher and the skill.
#[derive(Default, Deserialize)]
struct State {
    used: u64,
    quota: Option<u64>,
    access: Option<Access>,
    store_description: Option<String>,
    /// How many versions are not deleted.
    kept: u32,
    last_number: Option<u32>,
    latest_number: Option<u32>,
    latest_digest: Option<Digest>,
    default_access: Option<Access>,
    /// The newest version with the same digest as the upload.
    twin: Option<SameDigest>,
}

#[derive(Deserialize)]
struct SameDigest {
    number: u32,
    package_id: Option<Id>,
    yanked: Option<String>,
    blocked: u8,
}

impl SameDigest {
    /// Returns why this digest cannot be published again, or `None` if it can.
    fn obstacle(&self, allowed: bool) -> Option<String> {
        let again = "If it is meant to come back, allow a withdrawn version";
        match (self.package_id, &self.yanked) {
            (Some(_), Some(reason)) if self.blocked == 1 => {
                Some(format!("is blocked ({reason}). Undo that yank first"))
            }
            _ if self.blocked == 1 => Some("was blocked as harmful, and then deleted".into()),
            _ if allowed => None,
            (None, _) => Some(format!("was deleted. {again}")),
            (_, reason) => reason.as_ref().map(|reason| format!("is yanked ({reason}). {again}")),
        }
    }
}

impl Plan {
    pub async fn make(
        cx: &Cx,
        skill: &SkillRef,
        upload: &Admitted,
        options: &PublishOptions,
    ) -> Result<Self> {
        let select = sql!(
            r#"SELECT p.used_bytes AS used, p.quota_bytes AS quota, s.access, s.store_description,
               v.number AS latest_number, v.digest AS latest_digest, p.default_access,
               (SELECT json_object('number', number, 'package_id', package_id, 'yanked', yanked,
                  'blocked', blocked) FROM versions WHERE skill_id = s.id AND digest = :digest
                ORDER BY number DESC LIMIT 1) AS "twin:json",
               (SELECT count(*) FROM versions WHERE skill_id = s.id AND package_id IS NOT NULL) AS kept,
               (SELECT max(number) FROM versions WHERE skill_id = s.id) AS last_number
             FROM publishers p LEFT JOIN skills s ON s.publisher_id = p.id AND s.name = :name
             LEFT JOIN versions v ON v.id = s.shown_id AND v.yanked IS NULL
             WHERE p.name = :publisher"#,
            digest = upload.package.digest(),
        );
        let state: State = cx.db().first(skill.bind(select)).await?.unwrap_or_default();
        let plan = Self::decide(&state, skill, upload.package.digest(), options)?;
        let (used, size) = (state.used, upload.size());
        let quota = state.quota.unwrap_or(cx.settings().quota_bytes);
        if plan.creates && used + size > quota {
            return Err(Error::OverQuota { publisher: skill.publisher.clone(), used, quota, size });
        }
        Ok(plan)
    }

    fn decide(
        state: &State,
        skill: &SkillRef,
        digest: Digest,
        options: &PublishOptions,
    ) -> Result<Self> {
        let vacant = state.kept == 0;
        let same = state.latest_number.filter(|_| state.latest_digest == Some(digest));
        if let Some(twin) = state.twin.as_ref().filter(|_| same.is_none())
            && let Some(how) = twin.obstacle(options.allow_withdrawn)
        {
            return Err(Error::Withdrawn { version: skill.at(Some(twin.number)), how });
        } else if same.is_none() && !vacant && !options.replace {
            return Err(Error::NameTaken { skill: skill.to_string() });
        } else if same.is_none() && state.kept >= VERSIONS_PER_SKILL {
            return Err(Error::TooMany { most: VERSIONS_PER_SKILL, things: "versions of a skill" });
        }

        let default = options.default_access.or(state.default_access).unwrap_or_default();
        let access = state.access.unwrap_or(default);
        let before = SkillChoices { access, store_description: state.store_description.clone() };
        let mut kept = before.clone();
        if vacant {
            // The default access level must not make a deleted skill more public than it was.
            kept = SkillChoices { access: access.min(default), store_description: None };
        }
        Ok(Self {
            creates: same.is_none(),
            version: same.unwrap_or(state.last_number.unwrap_or(0) + 1),
            vacant,
            allow_withdrawn: options.allow_withdrawn,
            after: kept.with(options.access, options.store_description.as_deref())?,
            before,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(state: &State, upload: &[u8], replace: bool) -> Result<Plan> {
        let options = PublishOptions { replace, ..PublishOptions::default() };
        Plan::decide(state, &SkillRef::new("acme", "notes"), Digest::of(upload), &options)
    }

    #[test]
    fn only_other_bytes_need_replace_and_they_get_a_number_never_used() {
        let (latest_number, latest_digest) = (Some(2), Some(Digest::of(b"two")));
        let state = State {
            kept: 1,
            last_number: Some(5),
            latest_number,
            latest_digest,
            ..State::default()
        };
        assert!(matches!(plan(&state, b"two", false), Ok(Plan { creates: false, version: 2, .. })));
        assert!(matches!(plan(&state, b"new", false), Err(Error::NameTaken { .. })));
        assert!(matches!(plan(&state, b"new", true), Ok(Plan { creates: true, version: 6, .. })));
        let full = State { kept: VERSIONS_PER_SKILL, ..state };
        assert!(matches!(plan(&full, b"new", true), Err(Error::TooMany { .. })));
    }

    #[test]
    fn a_deleted_skill_passes_on_privacy_but_not_openness() {
        for (was, is) in [(Access::Open, Access::Listed), (Access::Private, Access::Private)] {
            let state = State {
                access: Some(was),
                default_access: Some(Access::Listed),
                ..State::default()
            };
            assert_eq!(plan(&state, b"new", true).unwrap().after.access, is);
        }
    }
}
