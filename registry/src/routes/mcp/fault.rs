//! JSON-RPC errors.

use serde::Serialize;
use serde_json::{Value, json};

use super::revision::Revision;
use crate::error::Error;

#[derive(Debug, Serialize)]
pub struct Fault {
    pub code: i32,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// The HTTP status of the reply.
    #[serde(skip)]
    pub status: u16,
}

/// Why a request failed.
pub enum Failure {
    Fault(Fault),
    /// Returned as an HTTP error, as on other routes, so that it is logged and clients can retry.
    Registry(Error),
}

const INVALID_PARAMS: i32 = -32602;

impl Fault {
    fn new(status: u16, code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None, status }
    }

    pub fn parse(why: String) -> Self {
        Self::new(400, -32700, why)
    }

    pub fn invalid_request(why: &str) -> Self {
        Self::new(400, -32600, why)
    }

    /// Handshake clients get a 200, since they take a 404 to mean that their session has expired.
    pub fn unknown_method(method: &str, revision: Revision) -> Self {
        let status = if revision == Revision::Stateless { 404 } else { 200 };
        Self::new(status, -32601, format!("This server has no method `{method}`."))
    }

    pub fn invalid_params(why: impl Into<String>) -> Self {
        Self::new(200, INVALID_PARAMS, why)
    }

    pub fn missing_meta(key: &str) -> Self {
        Self::new(400, INVALID_PARAMS, format!("`params._meta` lacks a right `{key}`."))
    }

    pub fn header_mismatch(header: &str) -> Self {
        Self::new(400, -32020, format!("The {header} header is missing, or differs from the body."))
    }

    pub fn unsupported_version(requested: &str, supported: &[&str]) -> Self {
        let data = Some(json!({ "requested": requested, "supported": supported }));
        Self {
            data,
            ..Self::new(400, -32022, format!("Unsupported protocol version: {requested}"))
        }
    }

    pub fn missing_resource(why: String, uri: &str, revision: Revision) -> Self {
        let code = if revision == Revision::Stateless { INVALID_PARAMS } else { -32002 };
        Self { data: Some(json!({ "uri": uri })), ..Self::new(200, code, why) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Unavailable { why } => Fault::invalid_params(why).into(),
            error => Self::Registry(error),
        }
    }
}
