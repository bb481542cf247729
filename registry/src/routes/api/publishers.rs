//! Publishers and their members.

use skillpin_api::MemberUpdate;

use crate::http::{Created, Json, Query, Route};
use crate::service::{members, publishers};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/publishers",
            "List the caller's publishers",
            async |req, Query(query)| members::places(req, &query).await.map(Json),
        ),
        Route::api("POST /api/v1/publishers", "Make a publisher", async |req, Json(wanted)| {
            publishers::create(req, &wanted).await.map(Created)
        }),
        Route::api("GET /api/v1/publishers/{publisher}", "Read a publisher", async |req, ()| {
            publishers::get(req, req.param("publisher")).await.map(Json)
        })
        .public(),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}",
            "Set a publisher's quota",
            async |req, Json(update)| {
                publishers::update(req, req.param("publisher"), &update).await.map(Json)
            },
        ),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}/settings",
            "Set a publisher's default access, review and provenance",
            async |req, Json(settings)| {
                publishers::configure(req, req.param("publisher"), &settings).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/members",
            "List a publisher's members",
            async |req, Query(query)| {
                members::list(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}/members/{account}",
            "Change a member's role",
            async |req, Json(MemberUpdate { role })| {
                members::set_role(req, req.param("publisher"), req.param("account"), role)
                    .await
                    .map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/members/{account}",
            "Remove a member, or leave",
            async |req, ()| {
                members::remove(req, req.param("publisher"), req.param("account")).await
            },
        ),
    ]
}
