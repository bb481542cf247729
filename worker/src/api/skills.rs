//! Listings, publishing, and a skill's settings and versions.

use serde_json::json;
use skillpin_api::{PublishOptions, Published};

use super::skill;
use crate::error::Result;
use crate::http::{Cx, Json, Operation, Query, Reply, Route};
use crate::service::{catalog, publish, skills, versions};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api(
            "GET /api/v1/skills",
            "Browse or search the catalog",
            async |cx, Query(query)| catalog::search(cx, &query).await.map(Json),
        )
        .public(),
        Route::api("GET /api/v1/skills/{publisher}/{name}", "Read a listing", async |cx, ()| {
            catalog::detail(cx, &skill(cx), None).await.map(Json)
        })
        .public(),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}",
            "Read a version's listing",
            async |cx, ()| {
                catalog::detail(cx, &skill(cx), Some(cx.number("version")?)).await.map(Json)
            },
        )
        .public(),
        Route::api("POST /api/v1/publishers/{publisher}/skills", "Publish a skill", upload)
            .noting(describe_upload)
            .uploads(),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/settings",
            "Read a skill's settings",
            async |cx, ()| skills::settings(cx, &skill(cx)).await.map(Json),
        ),
        Route::api(
            "PATCH /api/v1/skills/{publisher}/{name}/settings",
            "Change a skill's settings",
            async |cx, Json(update)| skills::update(cx, &skill(cx), &update).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/skills/{publisher}/{name}/versions/{version}/yank",
            "Yank a version",
            async |cx, Json(yank)| {
                versions::yank(cx, &skill(cx), cx.number("version")?, &yank).await
            },
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/versions/{version}/yank",
            "Undo a yank",
            async |cx, ()| versions::unyank(cx, &skill(cx), cx.number("version")?).await,
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}/versions/{version}",
            "Delete a version",
            async |cx, ()| versions::delete(cx, &skill(cx), Some(cx.number("version")?)).await,
        ),
        Route::api(
            "DELETE /api/v1/skills/{publisher}/{name}",
            "Delete every version of a skill",
            async |cx, ()| versions::delete(cx, &skill(cx), None).await,
        ),
    ]
}

async fn upload(cx: &Cx, Query(options): Query<PublishOptions>) -> Result<Reply> {
    let published = publish::upload(cx, cx.param("publisher"), &options).await?;
    let reply = Reply::json(&published);
    if !published.created || options.dry_run {
        return Ok(reply);
    }
    let Published { publisher, name, version, .. } = published;
    let location = format!("/api/v1/skills/{publisher}/{name}/versions/{version}");
    Ok(reply.status(201).header("Location", location))
}

fn describe_upload(operation: &mut Operation<'_>) {
    let about = "One skill as a .zip, .skill, .tar.gz or a SKILL.md alone, told by its content";
    operation.takes(json!({ "application/octet-stream": { "schema": { "description": about } } }));
    operation.responds_with::<Published>("201", "A new version");
    operation
        .responds_with::<Published>("200", "It equals the latest version, or this was a dry run");
}
