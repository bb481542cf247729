//! Publishers, their members and their logs.

use skillpin_api::MemberUpdate;

use crate::http::{Created, Json, Query, Route};
use crate::service::{audit, members, publishers};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api("POST /api/v1/publishers", "Make a publisher", async |cx, Json(wanted)| {
            publishers::create(cx, &wanted).await.map(Created)
        }),
        Route::api("GET /api/v1/publishers/{publisher}", "Read a publisher", async |cx, ()| {
            publishers::get(cx, cx.param("publisher")).await.map(Json)
        })
        .public(),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}",
            "Set a publisher's quota",
            async |cx, Json(update)| {
                publishers::update(cx, cx.param("publisher"), &update).await.map(Json)
            },
        ),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}/settings",
            "Set the access level of a publisher's new skills",
            async |cx, Json(settings)| {
                publishers::configure(cx, cx.param("publisher"), &settings).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/members",
            "List a publisher's members",
            async |cx, Query(query)| {
                members::list(cx, cx.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "PATCH /api/v1/publishers/{publisher}/members/{account}",
            "Change a member's role",
            async |cx, Json(MemberUpdate { role })| {
                members::set_role(cx, cx.param("publisher"), cx.param("account"), role)
                    .await
                    .map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/members/{account}",
            "Remove a member, or leave",
            async |cx, ()| members::remove(cx, cx.param("publisher"), cx.param("account")).await,
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/audit",
            "Read a publisher's audit log",
            async |cx, Query(query)| {
                audit::of_publisher(cx, cx.param("publisher"), &query).await.map(Json)
            },
        ),
    ]
}
