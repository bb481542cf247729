//! Listing, checking and restoring stored packages.
//!
//! A check or a write handles one package, so it costs no more than publishing that package did.

use std::sync::Arc;

use serde::Deserialize;
use skillpin_api::{Defect, DefectState, Page, PageQuery, StoredPackage};
use skillpin_core::{Digest, Package, Upload};

use super::require_operator;
use crate::auth::{Cx, StoredFile};
use crate::error::{Error, Result};
use crate::ports::{self, WhenFull};
use crate::service::paging::page;
use crate::service::publish;
use crate::storage::{Object, RESTORING, Runs, sql};

/// The most versions that one defect names.
const NAMED_VERSIONS: u32 = 10;

/// A package that versions or reviews refer to.
#[derive(Deserialize)]
struct PackageRow {
    #[serde(flatten)]
    object: Object,
    size: u64,
    versions: String,
}

/// Lists the stored packages, except those whose upload is unfinished.
pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<StoredPackage>> {
    require_operator(cx)?;
    let select = sql!(
        "SELECT id AS cursor, digest, ifnull((SELECT size FROM versions WHERE package_id = p.id),
           (SELECT size FROM reviews WHERE package_id = p.id)) AS size
         FROM packages p WHERE id < :before AND claimed_at IS NULL ORDER BY id DESC LIMIT :limit"
    );
    page(cx, select, query).await
}

/// Verifies a package in the bucket, bypassing the caches. An unknown digest has no defect.
pub async fn check(cx: &Cx, digest: Digest) -> Result<Option<Defect>> {
    require_operator(cx)?;
    let Some(before) = find_package(cx, digest).await? else { return Ok(None) };
    let found = examine(cx, &before).await;
    if matches!(found, Ok(None)) {
        return withheld(cx, before).await;
    }
    // The package may have been deleted during the check.
    let after = find_package(cx, digest).await?.filter(|after| after.object.id == before.object.id);
    let Some(PackageRow { versions, .. }) = after else { return Ok(None) };
    Ok(found?.map(|(code, detail)| Defect {
        code: code.into(),
        subject: versions,
        detail: detail.into(),
        state: DefectState::Broken,
        digest: Some(digest),
    }))
}

/// Reports an intact package that the settings withhold, for the operator's information.
async fn withheld(cx: &Cx, held: PackageRow) -> Result<Option<Defect>> {
    let (policy, columns) = (&cx.settings().policy, Runs::columns());
    if policy.allows_all() {
        return Ok(None);
    }
    let select = sql!(
        "SELECT {columns} FROM versions v WHERE package_id = :id LIMIT 1",
        id = held.object.id
    );
    let mut runs: Option<Runs> = cx.db().first(select).await?;
    if runs.as_ref().is_some_and(|runs| runs.capabilities.is_none()) {
        let package = (held.object, held.size);
        runs = Some(Runs::read(cx.db(), cx.bucket(), policy, package, WhenFull::Refuse).await?);
    }
    Ok(runs.filter(|runs| runs.is_withheld(policy)).map(|_| Defect {
        code: "withheld".into(),
        subject: held.versions,
        detail: format!(
            "it is intact, but the registry takes only skills that {}",
            policy.phrase()
        ),
        state: DefectState::Harmless,
        digest: None,
    }))
}

async fn find_package(cx: &Cx, digest: Digest) -> Result<Option<PackageRow>> {
    let select = sql!(
        "SELECT id, digest, size, group_concat(label, ', ') AS versions FROM (
           SELECT k.id, k.digest, v.size, '@' || p.name || '/' || s.name || '@' || v.number AS label
           FROM packages k JOIN versions v ON v.package_id = k.id
           JOIN skills s ON s.id = v.skill_id JOIN publishers p ON p.id = s.publisher_id
           WHERE k.digest = :digest
           UNION ALL
           SELECT r.package_id, r.digest, r.size, '@' || p.name || '/' || r.name || ' in review ' || r.id
           FROM reviews r JOIN publishers p ON p.id = r.publisher_id
           WHERE r.digest = :digest AND +r.package_id IS NOT NULL
           LIMIT :most
         ) GROUP BY id",
        digest = digest,
        most = NAMED_VERSIONS,
    );
    cx.db().first(select).await
}

/// Returns the code and detail of the package's defect, if it has one.
async fn examine(cx: &Cx, held: &PackageRow) -> Result<Option<(&'static str, &'static str)>> {
    const DAMAGED: (&str, &str) = ("damaged_package", "the stored bytes do not have its digest");
    let &PackageRow { object, size, .. } = held;
    match cx.bucket().size(object).await? {
        None => return Ok(Some(("missing_package", "its bytes are not in the bucket"))),
        Some(stored) if stored != size => return Ok(Some(DAMAGED)),
        Some(_) => {}
    }
    let indexed: Vec<StoredFile> = cx.db().all(StoredFile::all_of(object)).await?;
    let _lease = cx.runtime().reserve(size, WhenFull::Refuse).await?;
    let bytes = cx.bucket().read(object, 0..size).await?;
    let Some(package) = parse_canonical(cx, bytes, object.digest).await? else {
        return Ok(Some(DAMAGED));
    };
    let compare = move || Ok(package.files().map(StoredFile::from).eq(indexed));
    let agrees = cx.runtime().compute(compare).await?;
    Ok((!agrees).then_some(("wrong_file_index", "the database lists other files than it has")))
}

/// Stores `body` as the package `digest`. Outside a restore, it can only replace a known package.
pub async fn write(
    cx: &Cx,
    digest: Digest,
    body: impl Future<Output = Result<ports::Upload>>,
) -> Result<()> {
    require_operator(cx)?;
    let ports::Upload { bytes, lease: _lease } = body.await?;
    let wrong = || Error::bad_request(format!("The body is not the package {digest}."));
    let package = Arc::new(parse_canonical(cx, bytes, digest).await?.ok_or_else(wrong)?);
    let find = vec![
        sql!(
            "INSERT INTO packages (digest, claimed_at) SELECT :digest, :now WHERE {RESTORING}
             ON CONFLICT DO UPDATE SET claimed_at = iif(claimed_at IS NULL, NULL, :now)",
            digest = digest,
        ),
        sql!("SELECT id, digest FROM packages WHERE digest = :digest", digest = digest),
    ];
    let object: Object = cx.db().batch(find).await?.all()?.pop().ok_or(Error::NotFound)?;
    cx.bucket().replace(object, &package).await?;

    let mut batch = vec![
        sql!("EXISTS (SELECT 1 FROM packages WHERE id = :package)").or_abort(),
        sql!("DELETE FROM files WHERE package_id = :package"),
        // Clear the claim, so that upkeep does not delete the package during a long restore.
        sql!("UPDATE packages SET claimed_at = NULL WHERE id = :package AND {RESTORING}"),
    ];
    batch.extend(publish::indexing(cx, &package).await?);
    let batch = batch.into_iter().map(|sql| sql.with("package", &object.id)).collect();
    cx.db().batch(batch).await.map(drop)
}

/// Parses `bytes`, if they are exactly the canonical package with this digest.
async fn parse_canonical(cx: &Cx, bytes: Vec<u8>, digest: Digest) -> Result<Option<Package>> {
    let unpack = move || {
        let upload = (Digest::of(&bytes) == digest).then(|| Upload::open(None, &bytes))?;
        upload.first().into_package().filter(|package| package.digest() == digest)
    };
    cx.runtime().compute(move || Ok(unpack())).await
}
