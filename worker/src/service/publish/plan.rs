//! What an upload will do, given what is already published.

use serde::Deserialize;
use skillpin_api::{Access, PublishOptions};
use skillpin_core::Digest;

use super::gate::Admitted;
use crate::error::{Error, Result};
use crate::http::Cx;
use crate::limits::VERSIONS_PER_SKILL;
use crate::service::SkillRef;
use crate::service::skills::Choices;
use crate::storage::sql;

#[derive(Debug)]
pub struct Plan {
    /// Otherwise the upload equals the latest version.
    pub creates: bool,
    /// Another request may take this number first.
    pub version: u32,
    /// Whether the name has no version, or none that is left.
    pub vacant: bool,
    pub replace: bool,
    pub before: Choices,
    pub after: Choices,
}

/// The publisher and the skill as they are.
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
}

impl Plan {
    pub async fn make(
        cx: &Cx,
        skill: &SkillRef,
        upload: &Admitted,
        options: &PublishOptions,
    ) -> Result<Self> {
        let select = sql!(
            "SELECT p.used_bytes AS used, p.quota_bytes AS quota, s.access, s.store_description,
               v.number AS latest_number, v.digest AS latest_digest,
               (SELECT count(*) FROM versions WHERE skill_id = s.id AND package_id IS NOT NULL) AS kept,
               (SELECT max(number) FROM versions WHERE skill_id = s.id) AS last_number
             FROM publishers p LEFT JOIN skills s ON s.publisher_id = p.id AND s.name = :name
             LEFT JOIN versions v ON v.id = s.shown_id AND v.yanked IS NULL
             WHERE p.name = :publisher"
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
        if same.is_none() && !vacant && !options.replace {
            return Err(Error::NameTaken { skill: skill.to_string() });
        } else if same.is_none() && state.kept >= VERSIONS_PER_SKILL {
            return Err(Error::TooMany { most: VERSIONS_PER_SKILL, things: "versions of a skill" });
        }

        let access = state.access.unwrap_or_default();
        let before = Choices { access, store_description: state.store_description.clone() };
        let mut kept = before.clone();
        if vacant {
            // A skill that has been deleted never opens the next one of its name by itself.
            kept.access = if access == Access::Open { Access::Listed } else { access };
            kept.store_description.take_if(|_| !options.replace);
        }
        Ok(Self {
            creates: same.is_none(),
            version: same.unwrap_or(state.last_number.unwrap_or(0) + 1),
            vacant,
            replace: options.replace,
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
            let state = State { access: Some(was), last_number: Some(1), ..State::default() };
            assert_eq!(plan(&state, b"new", true).unwrap().after.access, is);
        }
    }
}
