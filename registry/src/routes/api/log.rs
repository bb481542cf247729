//! The transparency log.

use http::header::CONTENT_TYPE;
use serde_json::json;

use crate::error::Result;
use crate::http::{Json, Operation, Query, Reply, Request, Route};
use crate::ports::Body;
use crate::service::log;

const TEXT: &str = "text/plain; charset=utf-8";
const BYTES: &str = "application/octet-stream";

pub fn routes() -> Vec<Route> {
    let public = [
        Route::api("GET /log/key", "Fetch the log's public key", async |req, ()| {
            log::public_key(req).await.map(key_reply)
        })
        .with_openapi(describe_text),
        Route::api("GET /log/checkpoint", "Fetch the newest checkpoint", async |req, ()| {
            log::checkpoint(req).await.map(|note| Reply::text(TEXT, note))
        })
        .with_openapi(describe_text),
        Route::api("GET /log/tile/{*tile}", "Fetch a tile of hashes or of entries", tile)
            .with_openapi(|operation| operation.responds("200", "OK", json!({ BYTES: {} }))),
        Route::api(
            "GET /log/proofs",
            "Prove that versions are in the log, and that it has only grown",
            async |req, Query(query)| log::prove(req, &query).await.map(Json),
        ),
    ];
    let others = [
        Route::api(
            "GET /api/v1/publishers/{publisher}/log",
            "Open a publisher's entries",
            async |req, Query(query)| {
                log::of_publisher(req, req.param("publisher"), &query).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/log/secret",
            "Fetch the secret that finds a publisher's entries in the log",
            async |req, ()| log::audit_secret(req, req.param("publisher")).await.map(Json),
        ),
        Route::api("POST /api/v1/admin/log/key", "Replace the log's key", async |req, ()| {
            log::replace_key(req).await.map(key_reply)
        })
        .with_openapi(describe_text),
    ];
    public.map(Route::public).into_iter().chain(others).collect()
}

async fn tile(req: &Request, (): ()) -> Result<Reply> {
    let bytes = log::tile(req, req.param("tile")).await?;
    Ok(Reply::empty(200).header(CONTENT_TYPE, BYTES).body(Body::Bytes(bytes.into())))
}

fn key_reply(key: String) -> Reply {
    Reply::text(TEXT, key + "\n")
}

fn describe_text(operation: &mut Operation<'_>) {
    operation.responds("200", "OK", json!({ TEXT: {} }));
}
