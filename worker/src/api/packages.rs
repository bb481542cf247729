//! Packages and what is in them. Everything here comes through a `Permit`.

use serde_json::json;
use skillpin_core::Digest;

use super::skill;
use crate::auth::Permit;
use crate::error::Result;
use crate::http::{Cx, Download, Json, Operation, Query, Reply, Route};
use crate::service::{agents, diff, tarball, viewer};

pub(super) const ZIP: &str = "application/zip";
const GZIP: &str = "application/gzip";
const TEXT: &str = "text/plain; charset=utf-8";
const BYTES: &str = "application/octet-stream";

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api("GET /packages/{hex}.zip", "Fetch a package", package)
            .noting(|operation| describe_download(operation, &[ZIP]))
            .for_agents(),
        Route::api("GET /packages/{hex}/{*path}", "Fetch one file of a package", file)
            .noting(describe_file)
            .for_agents(),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}/package.tar.gz",
            "Fetch a version as a .tar.gz",
            tar_gz,
        )
        .noting(|operation| operation.responds("200", "OK", json!({ GZIP: {} }))),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}/contents",
            "Read a version's instructions, files and report",
            async |cx, ()| viewer::contents(cx, &skill(cx), cx.number("version")?).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/diff",
            "Compare two versions",
            async |cx, Query(query)| diff::between(cx, &skill(cx), &query).await.map(Json),
        ),
    ];
    routes.map(Route::public).into()
}

async fn permit(cx: &Cx) -> Result<Permit<'_>> {
    let digest = Digest::from_hex(cx.param("hex")).map_err(|_| Permit::refusal(cx))?;
    Permit::for_digest(cx, digest).await
}

async fn package(cx: &Cx, (): ()) -> Result<Reply> {
    let permit = permit(cx).await?;
    let download = Download { bytes: 0..permit.size, digest: permit.digest(), content_type: ZIP };
    send(cx, &permit, None, download).await
}

async fn file(cx: &Cx, (): ()) -> Result<Reply> {
    send_file(cx, &permit(cx).await?).await
}

/// Whatever its name says, a file is plain text or a download.
pub(super) async fn send_file(cx: &Cx, permit: &Permit<'_>) -> Result<Reply> {
    let file = permit.file(cx.param("path")).await?;
    let content_type = if file.utf8 { TEXT } else { BYTES };
    let download = Download { bytes: file.range(), digest: file.digest, content_type };
    send(cx, permit, Some(&file.path), download).await
}

/// A download that has a body goes into an agent's trace.
async fn send(cx: &Cx, permit: &Permit<'_>, path: Option<&str>, what: Download) -> Result<Reply> {
    let size = what.bytes.end - what.bytes.start;
    let reply = what.send(cx, permit).await?;
    if cx.method() == "GET" && reply.status != 304 {
        agents::record(cx, permit, &[(path, size)]).await;
    }
    Ok(reply)
}

async fn tar_gz(cx: &Cx, (): ()) -> Result<Reply> {
    let (skill, version) = (skill(cx), cx.number("version")?);
    let archive = tarball::stream(cx, &skill, version).await?;
    let disposition = format!("attachment; filename=\"{}-{version}.tar.gz\"", skill.name);
    Ok(Reply::empty(200)
        .header("Content-Type", GZIP)
        .header("Content-Disposition", disposition)
        .stream(archive))
}

pub(super) fn describe_file(operation: &mut Operation<'_>) {
    describe_download(operation, &[TEXT, BYTES]);
}

fn describe_download(operation: &mut Operation<'_>, media_types: &[&str]) {
    for header in ["If-None-Match", "If-Range", "Range"] {
        operation.parameter("header", header, false, &json!({ "type": "string" }));
    }
    let content = || media_types.iter().map(|&media_type| (media_type, json!({}))).collect();
    operation.responds("200", "The bytes, with `ETag` and `Repr-Digest`", content());
    operation.responds("206", "The range that was asked for", content());
    operation.responds("304", "Not modified", json!({}));
}
