//! The audit logs.

use http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use serde_json::json;
use skillpin_api::{AuditEvent, AuditFormat, AuditQuery, Page};

use crate::error::Result;
use crate::http::{Operation, Query, Reply, Request, Route};
use crate::ports::Body;
use crate::service::audit::{self, Log};

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api(
            "GET /api/v1/audit",
            "List what the caller has done",
            async |req, Query(query)| read(req, Log::Own, &query).await,
        ),
        Route::api(
            "GET /api/v1/publishers/{publisher}/audit",
            "Read a publisher's audit log",
            async |req, Query(query)| {
                read(req, Log::Publisher(req.param("publisher")), &query).await
            },
        ),
        Route::api(
            "GET /api/v1/registry/audit",
            "Read the whole registry's audit log",
            async |req, Query(query)| read(req, Log::Registry, &query).await,
        ),
    ];
    routes.map(|route| route.with_openapi(describe)).into()
}

async fn read(req: &Request, log: Log<'_>, query: &AuditQuery) -> Result<Reply> {
    let Some(format) = query.export else {
        return Ok(Reply::json(&audit::list(req, log, query).await?));
    };
    Ok(Reply::empty(200)
        .header(CONTENT_TYPE, format.media_type())
        .header(CONTENT_DISPOSITION, format!("attachment; filename=\"audit.{}\"", format.id()))
        .body(Body::Stream(audit::export(req, log, query, format).await?)))
}

fn describe(operation: &mut Operation<'_>) {
    let mut content = operation.json::<Page<AuditEvent>>("application/json");
    for format in [AuditFormat::Csv, AuditFormat::Jsonl] {
        content[format.media_type()] = json!({});
    }
    operation.responds("200", "One page or, with `export`, a file", content);
}
