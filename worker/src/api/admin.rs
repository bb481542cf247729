//! What `skillpin admin` calls.

use serde_json::json;
use skillpin_api::RecordBatch;
use skillpin_core::Digest;

use super::packages::ZIP;
use crate::auth::Permit;
use crate::error::{Error, Result};
use crate::http::{Cx, Download, Json, Query, Reply, Route};
use crate::service::admin::{backup, fsck, packages, restore};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/admin/records",
            "Read every record, for a backup",
            async |cx, Query(query)| backup::records(cx, &query).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/admin/restore",
            "Begin to restore a backup, or learn how far that has come",
            async |cx, Json(wanted)| restore::begin(cx, &wanted).await.map(Json),
        )
        .while_restoring(),
        Route::api(
            "POST /api/v1/admin/restore/records",
            "Restore the next records",
            async |cx, ()| restore::add(cx).await.map(Json),
        )
        .noting(|operation| {
            let content = operation.json::<RecordBatch>("application/json");
            operation.takes(content);
        })
        .while_restoring(),
        Route::api(
            "GET /api/v1/admin/packages",
            "List the stored packages",
            async |cx, Query(query)| packages::list(cx, &query).await.map(Json),
        )
        .while_restoring(),
        Route::api("GET /api/v1/admin/packages/{hex}", "Fetch a package for a backup", fetch)
            .noting(|operation| operation.responds("200", "OK", json!({ ZIP: {} }))),
        Route::api(
            "PUT /api/v1/admin/packages/{hex}",
            "Restore or repair a package",
            async |cx, ()| packages::write(cx, digest(cx)?).await,
        )
        .noting(|operation| operation.takes(json!({ ZIP: {} })))
        .while_restoring(),
        Route::api(
            "GET /api/v1/admin/packages/{hex}/defect",
            "Check a stored package",
            async |cx, ()| packages::check(cx, digest(cx)?).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/admin/fsck",
            "Take one step of checking the database",
            async |cx, Json(fsck)| fsck::step(cx, &fsck).await.map(Json),
        ),
    ]
}

async fn fetch(cx: &Cx, (): ()) -> Result<Reply> {
    let permit = Permit::for_backup(cx, digest(cx)?).await?;
    let download = Download { bytes: 0..permit.size, digest: permit.digest(), content_type: ZIP };
    download.send(cx, &permit).await
}

fn digest(cx: &Cx) -> Result<Digest> {
    Digest::from_hex(cx.param("hex")).map_err(|_| Error::NotFound)
}
