//! CI identities, and the trade of a job's token.

use crate::http::{Created, Json, Query, Route};
use crate::service::ci;

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "POST /api/v1/ci/token",
            "Trade a CI job's ID token for a token that lasts 30 minutes",
            async |req, Json(wanted)| ci::exchange(req, &wanted).await.map(Created),
        )
        .before_sign_in(),
        Route::api(
            "GET /api/v1/publishers/{publisher}/ci",
            "List a publisher's CI identities",
            async |req, Query(query)| ci::list(req, req.param("publisher"), &query).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/ci",
            "Let a repository's CI jobs act for a publisher",
            async |req, Json(wanted)| {
                ci::create(req, req.param("publisher"), &wanted).await.map(Created)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/ci/{identity}",
            "Remove a CI identity",
            async |req, ()| ci::remove(req, req.param("publisher"), req.param("identity")).await,
        ),
    ]
}
