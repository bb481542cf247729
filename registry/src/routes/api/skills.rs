//! Listings, publishing, and a skill's settings and versions.

use http::header::LOCATION;
use serde_json::json;
use skillpin_api::{PublishOptions, Published};
use skillpin_core::limits::UPLOAD_BYTES;

use super::skill;
use crate::error::Result;
use crate::http::{Json, Operation, Query, Reply, Request, Route};
use crate::service::{bindings, catalog, fetches, publish, skills, versions};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/skills",
            "Browse or search the catalog",
            async |req, Query(query)| catalog::search(req, &query).await.map(Json),
        )
        .public(),
        Route::api("GET /api/v1/skills/{publisher}/{name}", "Read a listing", async |req, ()| {
            catalog::detail(req, &skill(req), None).await.map(Json)
        })
        .public(),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}",
            "Read a version's listing",
            async |req, ()| {
                catalog::detail(req, &skill(req), Some(req.number("version")?)).await.map(Json)
            },
        )
        .public(),
        Route::api("POST /api/v1/publishers/{publisher}/skills", "Publish a skill", upload)
            .with_openapi(describe_upload)
            .uploads(),
        Route::api(
            "POST /api/v1/publishers/{publisher}/unchanged",
            "Find the packages that need no upload",
            async |req, Json(candidates)| {
                publish::unchanged(req, req.param("publisher"), &candidates).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/settings",
            "Read a skill's settings",
            async |req, ()| skills::settings(req, &skill(req)).await.map(Json),
        ),
        Route::api(
            "PATCH /api/v1/skills/{publisher}/{name}/settings",
            "Change a skill's settings",
            async |req, Json(update)| skills::update(req, &skill(req), &update).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/skills/{publisher}/{name}/binding",
            "Bind a skill to a repository, or unbind it",
            async |req, Json(binding)| bindings::set(req, &skill(req), &binding).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/fetches",
            "List who has fetched a skill",
            async |req, Query(query)| fetches::list(req, &skill(req), &query).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/fetches/summary",
            "Count who has fetched each version",
            async |req, ()| fetches::summary(req, &skill(req)).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/skills/{publisher}/{name}/versions/{version}/yank",
            "Yank a version",
            async |req, Json(yank)| {
                versions::yank(req, &skill(req), req.number("version")?, &yank).await
            },
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/versions/{version}/yank",
            "Undo a yank",
            async |req, ()| versions::unyank(req, &skill(req), req.number("version")?).await,
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/versions/{version}",
            "Delete a version",
            async |req, ()| versions::delete(req, &skill(req), Some(req.number("version")?)).await,
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}",
            "Delete every version of a skill",
            async |req, ()| versions::delete(req, &skill(req), None).await,
        ),
    ]
}

async fn upload(req: &Request, Query(options): Query<PublishOptions>) -> Result<Reply> {
    let body = req.upload(UPLOAD_BYTES);
    let published = publish::upload(req, req.param("publisher"), &options, body).await?;
    let reply = Reply::json(&published);
    Ok(match published {
        _ if options.dry_run => reply,
        Published { review: Some(id), .. } => {
            reply.status(202).header(LOCATION, format!("/api/v1/reviews/{id}"))
        }
        Published { publisher, name, version: Some(version), created: true, .. } => {
            let location = format!("/api/v1/skills/{publisher}/{name}/versions/{version}");
            reply.status(201).header(LOCATION, location)
        }
        _ => reply,
    })
}

fn describe_upload(operation: &mut Operation<'_>) {
    let about = "One skill as a .zip, .skill, .tar.gz or a SKILL.md alone, told by its content";
    operation.takes(json!({ "application/octet-stream": { "schema": { "description": about } } }));
    operation.responds_with::<Published>("201", "A new version");
    operation.responds_with::<Published>("202", "It waits for review");
    operation
        .responds_with::<Published>("200", "It equals the latest version, or this was a dry run");
}
