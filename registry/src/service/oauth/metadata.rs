//! The documents by which a client finds everything else from the address of `/mcp`.

use serde_json::{Value, json};
use skillpin_api::{DeviceRequest, Scope};
use skillpin_web::paths;
use url::Url;

use crate::auth::Cx;
use crate::error::{Error, Result};

const MCP: &str = "/mcp";

/// RFC 8414.
pub fn server(cx: &Cx) -> Value {
    let at = |path: &str| format!("{}{path}", cx.origin());
    json!({
        "issuer": cx.origin(),
        "authorization_endpoint": at(paths::AUTHORIZE),
        "token_endpoint": at("/oauth/token"),
        "registration_endpoint": at("/oauth/register"),
        "device_authorization_endpoint": at("/oauth/device"),
        "revocation_endpoint": at("/oauth/revoke"),
        "scopes_supported": Scope::ALL,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token", DeviceRequest::GRANT_TYPE],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
        "client_id_metadata_document_supported": cx.settings().client_documents,
    })
}

/// RFC 9728. It has the client compare `resource` with the whole address that it uses, so the query
/// of that address is passed along.
pub fn resource(cx: &Cx, query: Option<&str>) -> Value {
    json!({
        "resource": format!("{}{}", cx.origin(), mcp(query)),
        "resource_name": "Skillpin",
        "authorization_servers": [cx.origin()],
        "scopes_supported": [Scope::Read],
        "bearer_methods_supported": ["header"],
    })
}

/// Where [`resource`] is served. It can stand between a header's quotes.
pub fn resource_address(cx: &Cx, query: Option<&str>) -> String {
    let path = mcp(query).replace('\\', "%5C");
    format!("{}/.well-known/oauth-protected-resource{path}", cx.origin())
}

fn mcp(query: Option<&str>) -> String {
    query.map_or(MCP.into(), |query| format!("{MCP}?{query}"))
}

/// RFC 8707: refuses a request for a token to another server. Some clients name no resource, or
/// only its origin.
pub(super) fn check_resource(cx: &Cx, resource: &str) -> Result<()> {
    let is_ours = |url: Url| {
        url.origin().ascii_serialization() == cx.origin()
            && matches!(url.path().trim_end_matches('/'), "" | MCP)
            && url.fragment().is_none()
    };
    if resource.is_empty() || resource.parse().is_ok_and(is_ours) {
        return Ok(());
    }
    Err(Error::InvalidTarget { resource: format!("{}{MCP}", cx.origin()) })
}
