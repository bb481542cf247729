//! Requests for access, and grants.

use super::skill;
use crate::http::{Created, Json, Query, Route};
use crate::service::{grants, requests};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "POST /api/v1/skills/{publisher}/{name}/requests",
            "Ask for access",
            async |req, Json(asked)| requests::create(req, &skill(req), &asked).await.map(Created),
        ),
        Route::api(
            "GET /api/v1/requests",
            "List the caller's requests",
            async |req, Query(query)| requests::sent(req, &query).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/requests",
            "List the requests to a publisher",
            async |req, Query(query)| {
                requests::received(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/requests/{id}/grant",
            "Grant a request",
            async |req, Json(approval)| {
                requests::grant(req, req.number("id")?, &approval).await.map(Json)
            },
        ),
        Route::api("POST /api/v1/requests/{id}/decline", "Decline a request", async |req, ()| {
            requests::decline(req, req.number("id")?).await.map(Json)
        }),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/grants",
            "List a skill's grants",
            async |req, Query(query)| grants::list(req, &skill(req), &query).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/skills/{publisher}/{name}/grants",
            "Grant access",
            async |req, Json(wanted)| grants::create(req, &skill(req), &wanted).await.map(Created),
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/grants/{id}",
            "Revoke a grant",
            async |req, ()| grants::revoke(req, &skill(req), req.number("id")?).await,
        ),
    ]
}
