//! The OAuth endpoints that programs call. The pages for people are in `pages::approval`.

use serde_json::json;

use crate::error::Error;
use crate::http::{Created, Form, Json, Reply, Request, Route};
use crate::service::oauth::{self, clients, device, metadata, revocation};

pub fn routes() -> Vec<Route> {
    let routes = [
        Route::api(
            "GET /.well-known/oauth-protected-resource/mcp",
            "Tell where an MCP client signs in",
            async |req, ()| Ok(Json(metadata::resource(req, req.url.query()))),
        ),
        Route::api(
            "GET /.well-known/oauth-authorization-server",
            "Describe the OAuth server",
            async |req, ()| Ok(Json(metadata::server(req))),
        ),
        Route::api("POST /oauth/register", "Register an MCP client", async |req, Json(wanted)| {
            clients::register(req, wanted).await.map(Created)
        }),
        Route::api(
            "POST /oauth/device",
            "Start a login by the device flow",
            async |req, Form(wanted)| device::start(req, &wanted).await.map(Json),
        ),
        Route::api(
            "POST /oauth/token",
            "Exchange a grant for tokens",
            async |req, Form(wanted)| oauth::grant(req, &wanted).await.map(Json),
        ),
        Route::api("POST /oauth/revoke", "Give up a token", async |req, Form(wanted)| {
            revocation::revoke(req, &wanted).await.map(|()| Reply::empty(200))
        })
        .with_openapi(|operation| {
            operation.responds("200", "The token no longer works", json!({}))
        }),
    ];
    routes.map(|route| route.before_sign_in().cross_origin().refusing(refusal)).into()
}

/// The usual problem, with the two fields that OAuth clients read.
fn refusal(_: &Request, error: &Error) -> Reply {
    let mut body = json!(error.problem());
    for (name, value) in oauth::error_fields(error) {
        body[name] = value.into();
    }
    Reply::json(&body).failed(error)
}
