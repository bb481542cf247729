//! `POST /mcp`: an agent's skills as tools, prompts and resources.
//!
//! There are no sessions. Each request is authorised separately, sees the agent's current skills,
//! and is answered in the protocol revision that it uses.

mod arguments;
mod content;
mod extension;
mod fault;
mod message;
mod paging;
mod prompts;
mod resources;
mod revision;
mod tools;
mod uri;

use http::header::WWW_AUTHENTICATE;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use self::fault::{Failure, Fault};
use self::message::Headers;
use self::revision::Revision;
use crate::error::{Error, Result};
use crate::http::{Operation, Query, Reply, Request, Route};
use crate::service::agents::SkillSet;
use crate::service::oauth;

// Hosts cut long instructions and tool descriptions, so both stay short and name no skills.
const INSTRUCTIONS: &str = "Skills are instructions for particular tasks. Before a task, call \
    `list_skills`; if a description fits, call `load_skill` and follow what it gives.";

// Unknown keys are rejected, since a misspelt `skills` would otherwise serve every skill.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SkillFilter {
    /// Only these of the agent's skills, with commas between their names.
    skills: Option<String>,
}

pub fn routes() -> Vec<Route> {
    let route = Route::api("POST /mcp", "Serve an agent's skills over MCP", serve);
    vec![route.for_agents().cross_origin().refusing(challenge).with_openapi(describe)]
}

/// Tells a client without a valid token where it can sign in, as RFC 9728 has it.
fn challenge(req: &Request, error: &Error) -> Reply {
    let reason = match error {
        Error::Unauthorized => "",
        _ if error.status() == 401 => r#"error="invalid_token", "#,
        _ => return Reply::problem(error),
    };
    let metadata = oauth::metadata::resource_address(req, req.url.query());
    let challenge = format!(r#"Bearer {reason}resource_metadata="{metadata}", scope="read""#);
    Reply::problem(error).header(WWW_AUTHENTICATE, challenge)
}

async fn serve(req: &Request, Query(filter): Query<SkillFilter>) -> Result<Reply> {
    let mut set = SkillSet::of_caller(req).await?;
    let body = match req.json::<Value>().await {
        Err(Error::BadRequest { why }) => return Ok(refusal(&Fault::parse(why), &Value::Null)),
        body => body?,
    };
    let headers = Headers {
        version: req.header("MCP-Protocol-Version"),
        method: req.header("Mcp-Method"),
        name: req.header("Mcp-Name"),
    };
    let request = match message::Request::read(&body, &headers) {
        Ok(Some(request)) => request,
        Ok(None) => return Ok(Reply::empty(202)),
        Err(fault) => return Ok(refusal(&fault, message::id_of(&body))),
    };
    let outcome = async {
        // Clients take any error from `server/discover` to mean an old server, and hide its text.
        if let Some(names) = filter.skills.filter(|_| request.method != "server/discover") {
            set.narrow(&names)?;
        }
        answer(&set, &request).await
    };
    match outcome.await {
        Ok(result) => Ok(Reply::text("application/json", request.reply(result))),
        Err(Failure::Fault(fault)) => Ok(refusal(&fault, request.id)),
        Err(Failure::Registry(error)) => Err(error),
    }
}

async fn answer(set: &SkillSet<'_>, request: &message::Request<'_>) -> Result<Value, Failure> {
    Ok(match (request.method, request.revision) {
        ("initialize", Revision::Handshake) => json!({
            "protocolVersion": message::agreed_version(request.params),
            "capabilities": capabilities(),
            "serverInfo": message::server_info(),
            "instructions": INSTRUCTIONS,
        }),
        ("ping", Revision::Handshake) => json!({}),
        ("server/discover", Revision::Stateless) => json!({
            "supportedVersions": [message::STATELESS],
            "capabilities": capabilities(),
            "instructions": INSTRUCTIONS,
        }),
        ("tools/list", _) => tools::list(),
        ("tools/call", _) => tools::call(set, request).await?,
        ("prompts/list", _) => prompts::list(set),
        ("prompts/get", _) => prompts::get(set, request).await?,
        ("resources/list", _) => resources::list(set),
        ("resources/templates/list", _) => resources::templates(),
        ("resources/read", _) => resources::read(set, request).await?,
        ("resources/directory/read", _) => resources::directory(set, request.text("uri")?).await?,
        ("skills/list", _) => extension::list(set, request.optional_text("cursor")?).await?,
        ("skills/get", _) => extension::get(set, request.text("uri")?).await?,
        (method, revision) => return Err(Fault::unknown_method(method, revision).into()),
    })
}

/// The same for every agent, since a client asks only once and the agent may gain skills later.
fn capabilities() -> Value {
    json!({
        "tools": {},
        "prompts": {},
        "resources": {},
        "extensions": { "io.modelcontextprotocol/skills": { "directoryRead": true } },
    })
}

fn refusal(fault: &Fault, id: &Value) -> Reply {
    Reply::json(&json!({ "jsonrpc": "2.0", "id": id, "error": fault })).status(fault.status)
}

fn describe(operation: &mut Operation<'_>) {
    let message = || json!({ "application/json": { "schema": { "type": "object" } } });
    operation.takes(message());
    operation.responds("200", "A JSON-RPC result or error", message());
    operation.responds("202", "The message was a notification", json!({}));
}
