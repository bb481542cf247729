//! Requests and replies, in both revisions of the protocol.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::fault::Fault;
use super::revision::Revision;

pub const STATELESS: &str = "2026-07-28";
/// The supported versions, newest first. This server treats all the handshake versions alike.
const VERSIONS: [&str; 4] = [STATELESS, "2025-11-25", "2025-06-18", "2025-03-26"];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";

#[derive(Default)]
pub struct Headers {
    pub version: Option<String>,
    pub method: Option<String>,
    pub name: Option<String>,
}

#[derive(Debug)]
pub struct Request<'a> {
    pub id: &'a Value,
    pub method: &'a str,
    /// An object, or null.
    pub params: &'a Value,
    pub revision: Revision,
}

impl<'a> Request<'a> {
    /// Parses a message. Returns `None` for a notification or a response, which need no reply.
    pub fn read(body: &'a Value, headers: &Headers) -> Result<Option<Self>, Fault> {
        if body["jsonrpc"] != "2.0" {
            return Err(Fault::invalid_request("The body must be one JSON-RPC 2.0 message."));
        }
        let (id, params) = (id_of(body), &body["params"]);
        let method = match (body["method"].as_str(), body.get("id")) {
            (Some(_), None) => return Ok(None),
            (None, _) if body.get("result").or(body.get("error")).is_some() => return Ok(None),
            (Some(method), _) if !id.is_null() && (params.is_object() || params.is_null()) => {
                method
            }
            _ => {
                let why = "A request has a `method`, an `id` that is text or a number, and \
                           `params` that are an object.";
                return Err(Fault::invalid_request(why));
            }
        };
        let request = Self { id, method, params, revision: revision(params, headers)? };
        if request.revision == Revision::Stateless {
            request.check_against(headers)?;
        }
        Ok(Some(request))
    }

    /// Checks that the headers match the body, since a proxy may have acted on the headers.
    fn check_against(&self, headers: &Headers) -> Result<(), Fault> {
        let named = match self.method {
            "tools/call" | "prompts/get" => self.params["name"].as_str(),
            "resources/read" => self.params["uri"].as_str(),
            _ => None,
        };
        if !self.params["_meta"][CAPABILITIES_KEY].is_object() {
            Err(Fault::missing_meta(CAPABILITIES_KEY))
        } else if headers.method.as_deref() != Some(self.method) {
            Err(Fault::header_mismatch("Mcp-Method"))
        } else if named.is_some() && headers.name.as_deref().and_then(decoded).as_deref() != named {
            Err(Fault::header_mismatch("Mcp-Name"))
        } else {
            Ok(())
        }
    }

    pub fn text(&self, key: &str) -> Result<&'a str, Fault> {
        let text = self.params[key].as_str();
        text.ok_or_else(|| Fault::invalid_params(format!("`{key}` must be given, as text.")))
    }

    pub fn optional_text(&self, key: &str) -> Result<Option<&'a str>, Fault> {
        if self.params[key].is_null() { Ok(None) } else { self.text(key).map(Some) }
    }

    /// Serialises the JSON-RPC response. `result` must be an object.
    pub fn reply(&self, mut result: Value) -> String {
        let stateless = self.revision == Revision::Stateless;
        if stateless {
            result["resultType"] = "complete".into();
            result["_meta"][SERVER_KEY] = server_info();
        }
        // A new version or a revocation applies at once, so clients must not cache results.
        let cacheable = stateless && !matches!(self.method, "tools/call" | "prompts/get");
        if cacheable || self.method.starts_with("skills/") {
            result["ttlMs"] = 0.into();
            result["cacheScope"] = "private".into();
        }
        // Preallocate, since a buffer that grows by doubling could take twice a large file's size.
        let room = result["contents"][0]["blob"].as_str().map_or(0, str::len) + 4096;
        let mut reply = json!({ "jsonrpc": "2.0", "id": self.id });
        reply["result"] = result;
        let mut bytes = Vec::with_capacity(room);
        serde_json::to_writer(&mut bytes, &reply).expect("a reply is plain data");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }
}

fn revision(params: &Value, headers: &Headers) -> Result<Revision, Fault> {
    let (claimed, header) = (&params["_meta"][VERSION_KEY], headers.version.as_deref());
    match (claimed.as_str(), header) {
        (Some(claimed), header) if header != Some(claimed) => {
            Err(Fault::header_mismatch("MCP-Protocol-Version"))
        }
        (_, Some(other)) if !VERSIONS.contains(&other) => {
            Err(Fault::unsupported_version(other, &VERSIONS))
        }
        (Some(STATELESS), _) => Ok(Revision::Stateless),
        (None, Some(STATELESS)) => Err(Fault::missing_meta(VERSION_KEY)),
        _ => Ok(Revision::Handshake),
    }
}

/// The message's id, or null if it is missing or invalid.
pub fn id_of(body: &Value) -> &Value {
    body.get("id").filter(|id| id.is_string() || id.is_number()).unwrap_or(&Value::Null)
}

/// The version that `initialize` asks for, or else the newest that has a handshake.
pub fn agreed_version(params: &Value) -> &'static str {
    let asked = VERSIONS[1..].iter().find(|version| params["protocolVersion"] == **version);
    asked.unwrap_or(&VERSIONS[1])
}

pub fn server_info() -> Value {
    json!({ "name": "skillpin", "title": "Skillpin", "version": env!("CARGO_PKG_VERSION") })
}

/// Decodes a header value, which is wrapped as `=?base64?...?=` if it is not header-safe.
fn decoded(header: &str) -> Option<String> {
    match header.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok(),
        None => Some(header.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &Value, headers: [Option<&str>; 3]) -> Result<Option<Revision>, i32> {
        let [version, method, name] = headers.map(|header| header.map(String::from));
        let request = Request::read(body, &Headers { version, method, name });
        request.map(|request| Some(request?.revision)).map_err(|fault| fault.code)
    }

    fn prompt(version: &str) -> Value {
        let meta = json!({ VERSION_KEY: version, CAPABILITIES_KEY: {} });
        json!({ "jsonrpc": "2.0", "id": 0, "method": "prompts/get", "params": { "name": "é", "_meta": meta } })
    }

    #[test]
    fn a_stateless_request_needs_headers_that_agree_with_it() {
        let right = [Some(STATELESS), Some("prompts/get"), Some("=?base64?w6k=?=")];
        assert_eq!(read(&prompt(STATELESS), right), Ok(Some(Revision::Stateless)));
        for position in 0..3 {
            for wrong in [None, Some("2025-11-25")] {
                let mut headers = right;
                headers[position] = wrong;
                assert_eq!(read(&prompt(STATELESS), headers), Err(-32020), "{headers:?}");
            }
        }
        assert_eq!(read(&prompt("2030-01-01"), [Some("2030-01-01"), None, None]), Err(-32022));
    }

    #[test]
    fn only_a_request_is_answered() {
        let of = |body: Value| read(&body, [None; 3]);
        let request = json!({ "jsonrpc": "2.0", "id": "a", "method": "ping" });
        assert_eq!(of(request.clone()), Ok(Some(Revision::Handshake)));
        assert_eq!(of(json!({ "jsonrpc": "2.0", "method": "notifications/x" })), Ok(None));
        assert_eq!(of(json!({ "jsonrpc": "2.0", "id": 1, "result": {} })), Ok(None));
        assert_eq!(of(json!({ "jsonrpc": "2.0", "id": null, "method": "ping" })), Err(-32600));
        assert_eq!(of(json!([request])), Err(-32600));
    }

    #[test]
    fn a_handshake_never_agrees_on_the_stateless_revision() {
        let agreed = |asked| agreed_version(&json!({ "protocolVersion": asked }));
        assert_eq!(agreed("2025-06-18"), "2025-06-18");
        assert_eq!([agreed(STATELESS), agreed("1999")], ["2025-11-25"; 2]);
    }
}
