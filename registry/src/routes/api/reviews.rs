//! Uploads that wait for review.

use serde_json::json;
use skillpin_api::{Review, ReviewChangesQuery};

use super::packages::ZIP;
use crate::error::Result;
use crate::http::{Download, Json, Query, Reply, Request, Route};
use crate::service::reviews;

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/publishers/{publisher}/reviews",
            "List a publisher's reviews",
            async |req, Query(query)| {
                reviews::list(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api("GET /api/v1/reviews/{id}", "Read a review", async |req, ()| {
            review(req).await.map(Json)
        }),
        Route::api(
            "GET /api/v1/reviews/{id}/changes",
            "Compare a waiting upload with the latest version",
            async |req, Query(ReviewChangesQuery { path })| {
                reviews::changes(req, &review(req).await?, path.as_deref()).await.map(Json)
            },
        ),
        Route::api("GET /api/v1/reviews/{id}/package.zip", "Fetch a waiting upload", package)
            .with_openapi(|operation| operation.responds("200", "OK", json!({ ZIP: {} }))),
        Route::api(
            "POST /api/v1/reviews/{id}/approve",
            "Approve an upload's digest, and so publish it",
            async |req, Json(approval)| {
                reviews::approve(req, req.number("id")?, &approval).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/reviews/{id}/reject",
            "Reject an upload",
            async |req, Json(rejection)| {
                reviews::reject(req, req.number("id")?, &rejection).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/reviews/{id}/withdraw",
            "Withdraw the caller's upload",
            async |req, ()| reviews::withdraw(req, req.number("id")?).await.map(Json),
        ),
    ]
}

async fn review(req: &Request) -> Result<Review> {
    reviews::get(req, req.number("id")?).await
}

async fn package(req: &Request, (): ()) -> Result<Reply> {
    let permit = reviews::package(req, &review(req).await?).await?;
    let download = Download { bytes: 0..permit.size, digest: permit.digest(), content_type: ZIP };
    download.send(req, &permit).await
}
