//! The routes that `skillpin admin` calls.

use serde_json::json;
use skillpin_api::RecordBatch;
use skillpin_core::Digest;
use skillpin_core::limits::UPLOAD_BYTES;

use super::packages::ZIP;
use crate::auth::Permit;
use crate::error::{Error, Result};
use crate::http::{Download, Json, Query, Reply, Request, Route};
use crate::service::admin::{backup, fsck, packages, restore};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/admin/records",
            "Read every record, for a backup",
            async |req, Query(query)| backup::records(req, &query).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/admin/restore",
            "Begin to restore a backup, or learn how far that has come",
            async |req, Json(wanted)| restore::begin(req, &wanted).await.map(Json),
        )
        .while_restoring(),
        Route::api(
            "POST /api/v1/admin/restore/records",
            "Restore the next records",
            async |req, ()| {
                restore::add(req, req.upload(RecordBatch::BYTES as u64)).await.map(Json)
            },
        )
        .with_openapi(|operation| {
            let content = operation.json::<RecordBatch>("application/json");
            operation.takes(content);
        })
        .while_restoring(),
        Route::api(
            "GET /api/v1/admin/packages",
            "List the stored packages",
            async |req, Query(query)| packages::list(req, &query).await.map(Json),
        )
        .while_restoring(),
        Route::api("GET /api/v1/admin/packages/{hex}", "Fetch a package for a backup", fetch)
            .with_openapi(|operation| operation.responds("200", "OK", json!({ ZIP: {} }))),
        Route::api(
            "PUT /api/v1/admin/packages/{hex}",
            "Restore or repair a package",
            async |req, ()| packages::write(req, digest(req)?, req.upload(UPLOAD_BYTES)).await,
        )
        .with_openapi(|operation| operation.takes(json!({ ZIP: {} })))
        .while_restoring(),
        Route::api(
            "GET /api/v1/admin/packages/{hex}/defect",
            "Check a stored package",
            async |req, ()| packages::check(req, digest(req)?).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/admin/fsck",
            "Take one step of checking the database",
            async |req, Json(fsck)| fsck::step(req, &fsck).await.map(Json),
        ),
    ]
}

async fn fetch(req: &Request, (): ()) -> Result<Reply> {
    let permit = Permit::for_backup(req, digest(req)?).await?;
    let download = Download { bytes: 0..permit.size, digest: permit.digest(), content_type: ZIP };
    download.send(req, &permit).await
}

fn digest(req: &Request) -> Result<Digest> {
    Digest::from_hex(req.param("hex")).map_err(|_| Error::NotFound)
}
