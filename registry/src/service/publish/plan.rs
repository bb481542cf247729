//! What an upload will do, given what is already published.

use serde::Deserialize;
use skillpin_api::{Access, Binding, VersionOrigin, VersionSource};
use skillpin_core::Digest;

use super::gate::Admitted;
use super::submission::Submission;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::VERSIONS_PER_SKILL;
use crate::model::SkillRef;
use crate::service::bindings::Places;
use crate::service::skills::SkillChoices;
use crate::storage::{Id, sql};

/// SQL: the publisher `p` and, where they exist, the skill `s`, its latest version `v` and its
/// waiting review `r`.
pub const TARGET: &str = "publishers p
    LEFT JOIN skills s ON s.publisher_id = p.id AND s.name = :name
    LEFT JOIN versions v ON v.id = s.shown_id AND v.yanked IS NULL
    LEFT JOIN reviews r ON r.publisher_id = p.id AND r.name = :name AND r.status = 'waiting'
    WHERE p.name = :publisher";

#[derive(Debug)]
pub struct Plan {
    /// Whether a version is created. False if the upload equals the latest version.
    pub creates: bool,
    /// The expected version number. A concurrent publish may take it first.
    pub version: u32,
    /// The skill's, which an upload leaves alone.
    pub tags: Vec<String>,
    /// Whether the skill is new, or has only deleted versions.
    pub vacant: bool,
    /// Whether the upload may have the same digest as a yanked or deleted version.
    pub allow_withdrawn: bool,
    pub before: SkillChoices,
    pub after: SkillChoices,
    pub asked: Asked,
    /// The skill's binding as it is stored, and the one that takes its place, if that differs.
    pub stored_binding: Option<String>,
    pub rebinds: Option<Option<Binding>>,
    pub require_review: bool,
    /// Whether the version is created only once it is approved.
    pub waits: bool,
    /// The skill's review that waits now, and the same again if the upload only repeats it.
    pub waiting: Option<Id>,
    pub repeats: Option<Id>,
    /// Whether the author of what waits has gone back to the latest version.
    pub retracts: bool,
}

/// What an upload asks of the skill's settings. `None` keeps one.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct Asked {
    pub access: Option<Access>,
    pub store_description: Option<String>,
}

/// The current state of the publisher and the skill.
#[derive(Default, Deserialize)]
struct State {
    used: u64,
    quota: Option<u64>,
    access: Option<Access>,
    store_description: Option<String>,
    tags: Option<Vec<String>>,
    /// How many versions are not deleted.
    kept: u32,
    last_number: Option<u32>,
    latest_number: Option<u32>,
    latest_digest: Option<Digest>,
    default_access: Option<Access>,
    /// The newest version with the same digest as the upload.
    twin: Option<SameDigest>,
    binding: Option<String>,
    require_review: bool,
    waiting: Option<Waiting>,
    /// The reason, if the last review of the upload's digest rejected it.
    rejected: Option<String>,
}

#[derive(Deserialize)]
struct Waiting {
    id: Id,
    digest: Digest,
    size: u64,
    author: String,
    note: Option<String>,
    #[serde(flatten)]
    asked: Asked,
    origin: Option<VersionOrigin>,
    source: Option<VersionSource>,
}

const AGAIN: &str = "If it is meant to come back, allow a withdrawn version";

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
        match (self.package_id, &self.yanked) {
            (Some(_), Some(reason)) if self.blocked == 1 => {
                Some(format!("is blocked ({reason}). Undo that yank first"))
            }
            _ if self.blocked == 1 => Some("was blocked as harmful, and then deleted".into()),
            _ if allowed => None,
            (None, _) => Some(format!("was deleted. {AGAIN}")),
            (_, reason) => reason.as_ref().map(|reason| format!("is yanked ({reason}). {AGAIN}")),
        }
    }
}

impl Plan {
    pub async fn make(
        cx: &Cx,
        skill: &SkillRef,
        upload: &Admitted,
        submission: &Submission,
    ) -> Result<Self> {
        let select = sql!(
            r#"SELECT p.used_bytes AS used, p.quota_bytes AS quota, s.access, s.store_description,
                 v.number AS latest_number, v.digest AS latest_digest, p.default_access, s.binding,
                 p.require_review AS "require_review:bool",
                 (SELECT json_object('number', number, 'package_id', package_id, 'yanked', yanked,
                    'blocked', blocked)
                  FROM versions WHERE skill_id = s.id AND digest = :digest
                  ORDER BY number DESC LIMIT 1) AS "twin:json",
                 iif(r.id IS NULL, NULL, json_object('id', r.id, 'digest', r.digest, 'size', r.size,
                   'access', r.access, 'store_description', r.store_description, 'note', r.note,
                   'author', (SELECT name FROM accounts WHERE id = r.author_id),
                   'origin', json(r.origin), 'source', json(r.source))) AS "waiting:json",
                 (SELECT reason FROM reviews
                  WHERE digest = :digest AND publisher_id = p.id AND name = :name
                  ORDER BY id DESC LIMIT 1) AS rejected, s.tags AS "tags:json",
                 (SELECT count(*) FROM versions WHERE skill_id = s.id AND package_id IS NOT NULL)
                   AS kept,
                 (SELECT max(number) FROM versions WHERE skill_id = s.id) AS last_number
               FROM {TARGET}"#,
            digest = upload.package.digest(),
        );
        let state: State = cx.db().first(skill.bind(select)).await?.unwrap_or_default();
        let plan = Self::decide(&state, skill, upload.package.digest(), submission)?;
        if plan.vacant || plan.after.access > plan.before.access {
            cx.settings().require_level(plan.after.access, submission.widest)?;
        }

        // The upload takes the place of what waits.
        let used = state.used.saturating_sub(state.waiting.map_or(0, |it| it.size));
        let (size, quota) = (upload.size(), state.quota.unwrap_or(cx.settings().quota_bytes));
        if plan.creates && plan.repeats.is_none() && used + size > quota {
            return Err(Error::OverQuota { publisher: skill.publisher.clone(), used, quota, size });
        }
        Ok(plan)
    }

    fn decide(
        state: &State,
        skill: &SkillRef,
        digest: Digest,
        submission: &Submission,
    ) -> Result<Self> {
        let Submission { options, approval, .. } = submission;
        let (vacant, waiting) = (state.kept == 0, state.waiting.as_ref().map(|it| it.id));
        let same = state.latest_number.filter(|_| state.latest_digest == Some(digest));
        if approval.is_some_and(|it| waiting != Some(it.review)) {
            return Err(Error::Conflict);
        }
        let stored: Option<Binding> =
            state.binding.as_deref().map(serde_json::from_str).transpose()?;
        let mut binding = stored.clone();
        if same.is_none() {
            // A deleted skill's name is free again, unless an owner has demanded proof for it.
            binding = submission.places().under(skill, binding.filter(|it| !vacant || it.proof))?;
            state.require_room(skill, digest, submission)?;
        }

        // A publisher's default does not let someone publish more widely than they may.
        let default = state.default_access.map(|level| level.min(submission.widest));
        let default = options.default_access.or(default).unwrap_or_default();
        let access = state.access.unwrap_or(default);
        let before = SkillChoices { access, store_description: state.store_description.clone() };
        let mut kept = before.clone();
        if vacant {
            // The default access level must not make a deleted skill more public than it was.
            kept = SkillChoices { access: access.min(default), store_description: None };
        }
        // An approval must not widen a level that was chosen while the upload waited.
        let is_outdated =
            approval.is_some_and(|it| it.access_before != (!vacant).then_some(access));
        let wanted = options.access.map(|it| if is_outdated { it.min(kept.access) } else { it });
        let after = kept.with(wanted, options.store_description.as_deref())?;
        let asked = Asked {
            access: wanted.or(vacant.then_some(after.access)),
            store_description: (after.store_description != kept.store_description)
                .then(|| after.store_description.clone().unwrap_or_default()),
        };

        let waits = same.is_none() && state.require_review && approval.is_none();
        let is_repeated = |it: &&Waiting| {
            let places = Places::of(it.origin.as_ref(), it.source.as_ref());
            // A claim never displaces a proof of the same bytes.
            let is_proved =
                |source: &Option<VersionSource>| source.as_ref().is_some_and(|it| it.proved);
            let is_as_good = places == submission.places()
                || (is_proved(&it.source) && !is_proved(&submission.source));
            let is_same_note = options.note.is_none() || options.note == it.note;
            waits && it.digest == digest && it.asked == asked && is_same_note && is_as_good
        };
        Ok(Self {
            creates: same.is_none(),
            version: same.unwrap_or(state.last_number.unwrap_or(0) + 1),
            tags: state.tags.clone().unwrap_or_default(),
            vacant,
            allow_withdrawn: options.allow_withdrawn,
            stored_binding: state.binding.clone(),
            rebinds: (binding != stored).then_some(binding),
            require_review: state.require_review,
            waits,
            waiting,
            repeats: state.waiting.as_ref().filter(is_repeated).map(|it| it.id),
            retracts: same.is_some()
                && options.replace
                && state.waiting.as_ref().is_some_and(|it| it.author == submission.author),
            before,
            after,
            asked,
        })
    }
}

impl State {
    /// Fails if something keeps `digest` from becoming the skill's next version.
    fn require_room(
        &self,
        skill: &SkillRef,
        digest: Digest,
        submission: &Submission,
    ) -> Result<()> {
        let options = &submission.options;
        let other_waits = self.waiting.as_ref().is_some_and(|it| it.digest != digest);
        if let Some(twin) = &self.twin
            && let Some(how) = twin.obstacle(options.allow_withdrawn)
        {
            Err(Error::Withdrawn { version: skill.at(Some(twin.number)), how })
        } else if let Some(reason) = self.rejected.as_ref().filter(|_| !options.allow_withdrawn) {
            let how = format!("was rejected in review ({reason}). {AGAIN}");
            Err(Error::Withdrawn { version: format!("an earlier upload of {skill}"), how })
        } else if !options.replace && self.kept > 0 {
            Err(Error::NameTaken { skill: skill.to_string() })
        } else if !options.replace && other_waits {
            Err(Error::OtherWaits { skill: skill.to_string() })
        } else if self.kept >= VERSIONS_PER_SKILL {
            Err(Error::TooMany { most: VERSIONS_PER_SKILL, things: "versions of a skill" })
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use skillpin_api::PublishOptions;

    use super::*;

    fn plan(state: &State, upload: &[u8], replace: bool) -> Result<Plan> {
        let options = PublishOptions { replace, ..PublishOptions::default() };
        let submission = Submission {
            publisher: "acme".into(),
            options,
            origin: None,
            source: None,
            author: "ada".into(),
            widest: Access::Open,
            approval: None,
        };
        Plan::decide(state, &SkillRef::new("acme", "notes"), Digest::of(upload), &submission)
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
