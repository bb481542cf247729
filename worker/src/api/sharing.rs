//! Requests for access, and grants.

use super::skill;
use crate::http::{Created, Json, Query, Route};
use crate::service::{grants, requests};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "POST /api/v1/skills/{publisher}/{name}/requests",
            "Ask for access",
            async |cx, Json(asked)| requests::create(cx, &skill(cx), &asked).await.map(Created),
        ),
        Route::api(
            "GET /api/v1/requests",
            "List the caller's requests",
            async |cx, Query(query)| requests::sent(cx, &query).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/requests",
            "List the requests to a publisher",
            async |cx, Query(query)| {
                requests::received(cx, cx.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/requests/{id}/grant",
            "Grant a request",
            async |cx, Json(approval)| {
                requests::grant(cx, cx.number("id")?, &approval).await.map(Json)
            },
        ),
        Route::api("POST /api/v1/requests/{id}/decline", "Decline a request", async |cx, ()| {
            requests::decline(cx, cx.number("id")?).await.map(Json)
        }),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/grants",
            "List a skill's grants",
            async |cx, Query(query)| grants::list(cx, &skill(cx), &query).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/skills/{publisher}/{name}/grants",
            "Grant access",
            async |cx, Json(wanted)| grants::create(cx, &skill(cx), &wanted).await.map(Created),
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/grants/{id}",
            "Revoke a grant",
            async |cx, ()| grants::revoke(cx, &skill(cx), cx.number("id")?).await,
        ),
    ]
}
