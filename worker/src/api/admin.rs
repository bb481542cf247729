//! What `skillpin admin` calls.

use serde_json::json;
use skillpin_api::RecordBatch;
use skillpin_core::Digest;

use crate::error::{Error, Result};
use crate::http::{Cx, Json, Query, Route};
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
        Route::api(
            "PUT /api/v1/admin/packages/{hex}",
            "Restore or repair a package",
            async |cx, ()| packages::write(cx, digest(cx)?).await,
        )
        .noting(|operation| operation.takes(json!({ "application/zip": {} })))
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

fn digest(cx: &Cx) -> Result<Digest> {
    Digest::from_hex(cx.param("hex")).map_err(|_| Error::NotFound)
}
