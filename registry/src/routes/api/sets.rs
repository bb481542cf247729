//! A publisher's sets, and grants for a set or for all of its skills.

use skillpin_api::NewLinks;

use crate::http::{Created, Json, Query, Route};
use crate::service::sets::{self, grants};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/publishers/{publisher}/sets",
            "List a publisher's sets",
            async |req, Query(query)| {
                sets::list(req, req.param("publisher"), &query).await.map(Json)
            },
        )
        .public(),
        Route::api(
            "POST /api/v1/publishers/{publisher}/sets",
            "Make a set",
            async |req, Json(wanted)| {
                sets::create(req, req.param("publisher"), &wanted).await.map(Created)
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/sets/{set}",
            "Read a set",
            async |req, ()| {
                sets::get(req, req.param("publisher"), req.param("set")).await.map(Json)
            },
        )
        .public(),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/sets/{set}",
            "Delete a set and its grants",
            async |req, ()| sets::delete(req, req.param("publisher"), req.param("set")).await,
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/sets/{set}/skills",
            "Add skills to a set, or move their pins",
            async |req, Json(NewLinks { skills })| {
                sets::link(req, req.param("publisher"), req.param("set"), &skills).await.map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/sets/{set}/skills/{skill}",
            "Take a skill from a set",
            async |req, ()| {
                sets::unlink(req, req.param("publisher"), req.param("set"), req.param("skill"))
                    .await
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/grants",
            "List the grants for sets and for the whole publisher",
            async |req, Query(query)| {
                grants::list(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/publishers/{publisher}/grants",
            "Grant a set or the whole publisher",
            async |req, Json(wanted)| {
                grants::create(req, req.param("publisher"), &wanted).await.map(Created)
            },
        ),
        Route::api(
            "DELETE /api/v1/publishers/{publisher}/grants/{id}",
            "Revoke a grant for a set or the whole publisher",
            async |req, ()| grants::revoke(req, req.param("publisher"), req.number("id")?).await,
        ),
    ]
}
