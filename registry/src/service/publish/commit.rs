//! Storing a package, and then its version.

use std::sync::Arc;

use skillpin_core::Package;

use super::gate::Admitted;
use super::plan::Plan;
use crate::auth::{Cx, StoredFile};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::service::agents::storing_frontmatter;
use crate::service::audit::event;
use crate::service::{publishers, skills, words};
use crate::storage::{Object, PUBLISHER_ID, SKILL_ID, Sql, sql};

/// D1 limits a value to 2 MB, and a file's row is at most about 1.2 KB.
const FILES_PER_STATEMENT: usize = 1000;

/// Stores a version and returns its number. Fails with [`Error::Conflict`] if the plan is stale.
pub async fn version(cx: &Cx, skill: &SkillRef, upload: &Admitted, plan: &Plan) -> Result<u32> {
    let claim = sql!(
        "INSERT INTO packages (digest, claimed_at) VALUES (:digest, :now)
         ON CONFLICT DO UPDATE SET claimed_at = iif(claimed_at IS NULL, NULL, :now)
         RETURNING id, digest",
        digest = upload.package.digest(),
    );
    let object: Object = cx.db().run(claim).await?.one()?;
    cx.bucket().put(object, &upload.package).await?;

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
    batch.extend(indexing(cx, &upload.package).await?);
    batch.push(inserting(upload));
    let published = event("version.publish", skill).numbered().detail(object.digest);
    batch.extend(published.for_publisher(&*skill.publisher));
    if upload.secrets > 0 {
        let allowed = event("version.allow_credentials", skill).numbered();
        batch.extend(
            allowed.detail(format!("{} found", upload.secrets)).for_publisher(&*skill.publisher),
        );
    }
    batch.push(sql!("SELECT max(number) FROM versions WHERE skill_id = {SKILL_ID}"));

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
        outcome => outcome?.value()?.ok_or_else(|| Error::internal("a version has no number")),
    }
}

/// Aborts the transaction if the plan is stale. It does not check the version number, so concurrent
/// publishes of one skill can all succeed.
fn assumptions(cx: &Cx, upload: &Admitted, plan: &Plan) -> Sql {
    sql!(
        "SELECT EXISTS (SELECT 1 FROM packages WHERE id = :package)
           AND (s.shown_id IS NULL) = :vacant
           AND s.access = :access AND s.store_description IS :store_description
           AND v.digest IS NOT :digest
           AND (SELECT NOT blocked AND (:allowed OR (package_id NOT NULL AND yanked IS NULL))
                FROM versions WHERE skill_id = s.id AND digest = :digest
                ORDER BY number DESC LIMIT 1) IS NOT 0
           AND p.used_bytes + :size <= ifnull(p.quota_bytes, :quota)
         FROM skills s JOIN publishers p ON p.id = s.publisher_id
         LEFT JOIN versions v ON v.id = s.shown_id AND v.yanked IS NULL WHERE s.id = {SKILL_ID}",
        vacant = plan.vacant,
        allowed = u8::from(plan.allow_withdrawn),
        access = plan.before.access,
        store_description = plan.before.store_description,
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

fn inserting(upload: &Admitted) -> Sql {
    sql!(
        "INSERT INTO versions (skill_id, number, digest, package_id, size, description, words, license,
           instructions_only, capabilities, tokens, hosts, origin, published_by, published_at)
         SELECT s.id, 1 + (SELECT ifnull(max(number), 0) FROM versions WHERE skill_id = s.id),
           :digest, :package, :size, :description, :words, :license,
           :instructions_only, :capabilities, :tokens, :hosts, :origin, :account, :now
         FROM skills s WHERE s.id = {SKILL_ID}",
        size = upload.size(),
        description = upload.description,
        words = words::for_index(&upload.description),
        license = upload.license,
        instructions_only = upload.runs.instructions_only,
        capabilities = upload.runs.capabilities,
        tokens = upload.tokens,
        hosts = upload.hosts,
        origin = upload.origin,
    )
}
