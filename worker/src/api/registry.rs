//! The registry itself.

use super::openapi;
use crate::http::{Json, Route};
use crate::service::registry;

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api("GET /api/v1/registry", "Tell how the registry is set up", async |cx, ()| {
            Ok(Json(registry::info(cx)))
        }),
        Route::api("GET /api/v1/health", "Check the database and the bucket", async |cx, ()| {
            registry::health(cx).await.map(|()| Json(serde_json::json!({ "status": "ok" })))
        })
        .while_restoring(),
        Route::api("GET /api/v1/openapi.json", "Fetch this document", async |_, ()| {
            Ok(Json(openapi::document()))
        }),
    ];
    routes.map(Route::public).into()
}
