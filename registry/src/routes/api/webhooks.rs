//! A publisher's webhooks and their deliveries.

use crate::http::{Created, Json, Query, Route};
use crate::service::webhooks;

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/publishers/{publisher}/webhooks",
            "List a publisher's webhooks",
            async |req, Query(query)| {
                webhooks::list(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/webhooks",
            "Make a webhook",
            async |req, Json(wanted)| {
                webhooks::create(req, req.param("publisher"), &wanted).await.map(Created)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/webhooks/{id}",
            "Delete a webhook",
            async |req, ()| webhooks::delete(req, req.param("publisher"), req.number("id")?).await,
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/webhooks/{id}/secret",
            "Replace a webhook's secret",
            async |req, ()| {
                webhooks::renew_secret(req, req.param("publisher"), req.number("id")?)
                    .await
                    .map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/webhooks/{id}/ping",
            "Queue a test delivery",
            async |req, ()| {
                webhooks::ping(req, req.param("publisher"), req.number("id")?).await.map(Created)
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/webhooks/{id}/deliveries",
            "List a webhook's deliveries",
            async |req, Query(query)| {
                let (publisher, id) = (req.param("publisher"), req.number("id")?);
                webhooks::deliveries(req, publisher, id, &query).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/webhooks/{id}/deliveries/{delivery}/redeliver",
            "Queue a delivery again",
            async |req, ()| {
                let (id, delivery) = (req.number("id")?, req.number("delivery")?);
                webhooks::redeliver(req, req.param("publisher"), id, delivery).await.map(Created)
            },
        ),
    ]
}
