//! Registry information, the health check and the OpenAPI document.

use super::openapi;
use crate::http::{Json, Route};
use crate::service::registry;

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api("GET /api/v1/registry", "Tell how the registry is set up", async |req, ()| {
            Ok(Json(registry::info(req)))
        }),
        Route::api("GET /api/v1/health", "Check the database and the bucket", async |req, ()| {
            registry::health(req).await.map(|()| Json(serde_json::json!({ "status": "ok" })))
        })
        .while_restoring(),
        Route::api("GET /api/v1/openapi.json", "Fetch this document", async |_, ()| {
            Ok(Json(openapi::document()))
        }),
    ];
    routes.map(Route::before_sign_in).into()
}
