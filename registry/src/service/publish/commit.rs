//! Storing a package, and then its version or its review.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use skillpin_core::Package;

use super::gate::Admitted;
use super::plan::{Plan, TARGET};
use super::submission::Submission;
use super::waiting;
use crate::auth::{Cx, StoredFile};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::service::agents::storing_frontmatter;
use crate::service::audit::event;
use crate::service::{bindings, publishers, skills, words};
use crate::storage::{Id, Object, PUBLISHER_ID, SKILL_ID, Sql, sql};

/// D1 limits a value to 2 MB, and a file's row is at most about 1.2 KB.
const FILES_PER_STATEMENT: usize = 1000;

/// Stores a version and returns its number. Fails with [`Error::Conflict`] if the plan is stale.
pub async fn version(
    cx: &Cx,
    skill: &SkillRef,
    upload: &Admitted,
    submission: &Submission,
    plan: &Plan,
) -> Result<u32> {
    let mut batch = vec![
        publishers::inserting(&skill.publisher),
        sql!(
            "INSERT INTO skills (publisher_id, name, access) VALUES ({PUBLISHER_ID}, :name, :access)
             ON CONFLICT DO NOTHING",
            access = plan.before.access,
        ),
        assumptions(cx, upload, plan),
    ];
    if plan.vacant {
        // A deleted skill may have leftover grants, which the new skill must not inherit.
        batch.extend(skills::revoke_if_empty());
        batch.push(sql!("DELETE FROM access_requests WHERE skill_id = {SKILL_ID}"));
    }
    batch.extend(plan.after.saving(skill, &plan.before));
    batch.extend(plan.rebinds.iter().flat_map(|it| bindings::saving(skill, None, it.as_ref())));
    batch.extend(indexing(cx, &upload.package).await?);
    batch.push(inserting(upload, submission));
    batch.extend(waiting::settling(skill, submission, plan));
    let happened = |action| event(action, skill).numbered().by(&submission.author);
    let published = happened("version.publish").detail(upload.package.digest());
    batch.extend(published.for_publisher(&*skill.publisher));
    if upload.secrets > 0 {
        let allowed = happened("version.allow_credentials");
        batch.extend(
            allowed.detail(format!("{} found", upload.secrets)).for_publisher(&*skill.publisher),
        );
    }
    batch.push(sql!("SELECT max(number) FROM versions WHERE skill_id = {SKILL_ID}"));
    with_package(cx, skill, upload, batch).await
}

/// As [`version`], but the package waits in a review, whose id is returned. The skill is untouched.
pub async fn review(
    cx: &Cx,
    skill: &SkillRef,
    upload: &Admitted,
    submission: &Submission,
    plan: &Plan,
) -> Result<Id> {
    let mut batch = vec![assumptions(cx, upload, plan)];
    batch.extend(indexing(cx, &upload.package).await?);
    batch.push(waiting::inserting(upload, submission, plan));
    batch.extend(waiting::settling(skill, submission, plan));
    let requested = event("review.request", skill).detail(upload.package.digest());
    batch.extend(requested.for_publisher(&*skill.publisher));
    batch.push(sql!("SELECT max(id) FROM reviews"));
    with_package(cx, skill, upload, batch).await
}

/// Applies the settings of an upload that equals the latest version.
pub async fn settings(
    cx: &Cx,
    skill: &SkillRef,
    submission: &Submission,
    plan: &Plan,
) -> Result<()> {
    let mut batch = plan.after.saving(skill, &plan.before);
    if plan.after.access > submission.widest {
        batch.splice(..0, plan.after.only_narrowing(skill, &plan.before));
    } else if plan.asked.access.is_some() {
        batch.push(skills::lift_access_ceiling(skill, false, &[plan.version]));
    }
    if submission.approval.is_some() || plan.retracts {
        batch.extend(waiting::settling(skill, submission, plan));
    }
    cx.db().batch(batch).await.map(drop)
}

/// Writes the package, and then runs `batch`, whose last statement selects one value.
async fn with_package<T: DeserializeOwned>(
    cx: &Cx,
    skill: &SkillRef,
    upload: &Admitted,
    batch: Vec<Sql>,
) -> Result<T> {
    let claim = sql!(
        "INSERT INTO packages (digest, claimed_at) VALUES (:digest, :now)
         ON CONFLICT DO UPDATE SET claimed_at = iif(claimed_at IS NULL, NULL, :now)
         RETURNING id, digest",
        digest = upload.package.digest(),
    );
    let object: Object = cx.db().run(claim).await?.one()?;
    cx.bucket().put(object, &upload.package).await?;

    let bind = |sql: Sql| sql.with("package", &object.id).with("digest", &object.digest);
    match cx.db().batch(skill.bind_all(batch.into_iter().map(bind))).await {
        Err(Error::Conflict) => {
            // If a concurrent delete removed the row, the object just written is an orphan.
            let discard = sql!(
                "INSERT OR IGNORE INTO discarded_packages (id, digest) SELECT :package, :digest
                 WHERE NOT EXISTS (SELECT 1 FROM packages WHERE id = :package)"
            );
            cx.db().run(bind(discard)).await?;
            Err(Error::Conflict)
        }
        outcome => outcome?.value()?.ok_or_else(|| Error::internal("an upload has no number")),
    }
}

/// Aborts the transaction if the plan is stale. It does not check the version number, so concurrent
/// publishes of one skill can all succeed.
fn assumptions(cx: &Cx, upload: &Admitted, plan: &Plan) -> Sql {
    sql!(
        "SELECT EXISTS (SELECT 1 FROM packages WHERE id = :package)
           AND (s.shown_id IS NULL) = :vacant AND ifnull(s.access, :access) = :access
           AND s.store_description IS :store_description AND s.binding IS :binding
           AND v.digest IS NOT :digest
           AND (SELECT NOT blocked AND (:allowed OR (package_id NOT NULL AND yanked IS NULL))
                FROM versions WHERE skill_id = s.id AND digest = :digest
                ORDER BY number DESC LIMIT 1) IS NOT 0
           AND p.require_review = :require_review AND r.id IS :waiting
           AND p.used_bytes - ifnull(r.size, 0) + :size <= ifnull(p.quota_bytes, :quota)
         FROM {TARGET}",
        vacant = plan.vacant,
        allowed = u8::from(plan.allow_withdrawn),
        access = plan.before.access,
        store_description = plan.before.store_description,
        binding = plan.stored_binding,
        require_review = plan.require_review,
        waiting = plan.waiting,
        size = upload.size(),
        quota = cx.settings().quota_bytes,
    )
    .or_abort()
}

/// Returns the statements that store the file list and frontmatter of `:package`.
pub async fn indexing(cx: &Cx, package: &Arc<Package>) -> Result<Vec<Sql>> {
    let package = package.clone();
    cx.runtime().compute(move || Ok(index_statements(&package))).await
}

fn index_statements(package: &Package) -> Vec<Sql> {
    let files: Vec<_> = package.files().map(StoredFile::from).collect();
    let insert = |some| {
        sql!(
            "INSERT OR IGNORE INTO files (package_id, path, start, size, digest, is_text, is_executable)
             SELECT :package, value ->> 'path', value ->> 'start', value ->> 'size',
               value ->> 'digest', value ->> 'utf8', value ->> 'executable' FROM json_each(:files)",
            files = some,
        )
    };
    files.chunks(FILES_PER_STATEMENT).map(insert).chain([storing_frontmatter(package)]).collect()
}

fn inserting(upload: &Admitted, submission: &Submission) -> Sql {
    sql!(
        "INSERT INTO versions (skill_id, number, digest, package_id, size, description, words, license,
           instructions_only, capabilities, tokens, hosts, origin, source, note, published_by, published_at,
           approved_by, approved_at)
         SELECT s.id, 1 + (SELECT ifnull(max(number), 0) FROM versions WHERE skill_id = s.id),
           :digest, :package, :size, :description, :words, :license,
           :instructions_only, :capabilities, :tokens, :hosts, :origin, :source, :note,
           (SELECT id FROM accounts WHERE name = :author), :now,
           iif(:approved, :account, NULL), iif(:approved, :now, NULL)
         FROM skills s WHERE s.id = {SKILL_ID}",
        size = upload.size(),
        description = upload.description,
        words = words::for_index(&upload.description),
        license = upload.license,
        instructions_only = upload.runs.instructions_only,
        capabilities = upload.runs.capabilities,
        tokens = upload.tokens,
        hosts = upload.hosts,
        note = submission.options.note,
        origin = submission.origin,
        source = submission.source,
        author = submission.author,
        approved = submission.approval.is_some(),
    )
}
