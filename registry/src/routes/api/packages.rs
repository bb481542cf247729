//! Package downloads, contents and diffs. Every route here needs a `Permit`.

use http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use http::{HeaderName, Method};
use serde_json::json;
use skillpin_api::Fetch;
use skillpin_core::Digest;

use super::skill;
use crate::auth::Permit;
use crate::error::Result;
use crate::http::{Download, Json, Operation, Query, Reply, Request, Route};
use crate::ports::Body;
use crate::service::{agents, diff, tarball, viewer};

pub(super) const ZIP: &str = "application/zip";
const SKILL_HEADER: HeaderName = HeaderName::from_static(Fetch::SKILL_HEADER);
const GZIP: &str = "application/gzip";
const TEXT: &str = "text/plain; charset=utf-8";
const BYTES: &str = "application/octet-stream";

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api("GET /packages/{hex}.zip", "Fetch a package", package)
            .with_openapi(|operation| describe_download(operation, &[ZIP]))
            .for_agents(),
        Route::api("GET /packages/{hex}/{*path}", "Fetch one file of a package", file)
            .with_openapi(describe_file)
            .for_agents(),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}/package.tar.gz",
            "Fetch a version as a .tar.gz",
            tar_gz,
        )
        .with_openapi(|operation| operation.responds("200", "OK", json!({ GZIP: {} }))),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/versions/{version}/contents",
            "Read a version's instructions, files and report",
            async |req, ()| {
                viewer::contents(req, &skill(req), req.number("version")?).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/diff",
            "Compare two versions",
            async |req, Query(query)| diff::between(req, &skill(req), &query).await.map(Json),
        ),
    ];
    routes.map(Route::public).into()
}

async fn permit(req: &Request) -> Result<Permit<'_>> {
    let digest = Digest::from_hex(req.param("hex")).map_err(|_| Permit::refusal(req))?;
    let skill = req.header(SKILL_HEADER).and_then(|named| named.parse().ok());
    Ok(Permit::for_digest(req, digest).await?.of_skill(skill))
}

async fn package(req: &Request, (): ()) -> Result<Reply> {
    let permit = permit(req).await?;
    let download = Download { bytes: 0..permit.size, digest: permit.digest(), content_type: ZIP };
    send(req, &permit, None, download).await
}

async fn file(req: &Request, (): ()) -> Result<Reply> {
    send_file(req, &permit(req).await?).await
}

/// Serves a file as plain text or as a download, whatever its extension.
pub(super) async fn send_file(req: &Request, permit: &Permit<'_>) -> Result<Reply> {
    let file = permit.file(req.param("path")).await?;
    let content_type = if file.utf8 { TEXT } else { BYTES };
    let download = Download { bytes: file.range(), digest: file.digest, content_type };
    send(req, permit, Some(&file.path), download).await
}

/// Sends a download, and records it in the calling agent's trace unless it is a `HEAD` or a 304.
async fn send(
    req: &Request,
    permit: &Permit<'_>,
    path: Option<&str>,
    what: Download,
) -> Result<Reply> {
    let size = what.bytes.end - what.bytes.start;
    let reply = what.send(req, permit).await?;
    if req.method == Method::GET && reply.status != 304 {
        agents::record(req, permit, &[(path, size)]).await;
    }
    Ok(reply)
}

async fn tar_gz(req: &Request, (): ()) -> Result<Reply> {
    let (skill, version) = (skill(req), req.number("version")?);
    let archive = tarball::stream(req, &skill, version).await?;
    let disposition = format!("attachment; filename=\"{}-{version}.tar.gz\"", skill.name);
    Ok(Reply::empty(200)
        .header(CONTENT_TYPE, GZIP)
        .header(CONTENT_DISPOSITION, disposition)
        .body(Body::Gzip(archive)))
}

pub(super) fn describe_file(operation: &mut Operation<'_>) {
    describe_download(operation, &[TEXT, BYTES]);
}

fn describe_download(operation: &mut Operation<'_>, media_types: &[&str]) {
    for header in ["If-None-Match", "If-Range", "Range", Fetch::SKILL_HEADER] {
        operation.parameter("header", header, false, &json!({ "type": "string" }));
    }
    let content = || media_types.iter().map(|&media_type| (media_type, json!({}))).collect();
    operation.responds("200", "The bytes, with `ETag` and `Repr-Digest`", content());
    operation.responds("206", "The range that was asked for", content());
    operation.responds("304", "Not modified", json!({}));
}
