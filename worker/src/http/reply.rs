//! A response in the making.

use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::{JSON, Uint8Array};
use worker::web_sys::{ReadableStream, Response};

use crate::error::{Error, Result};

pub struct Reply {
    pub status: u16,
    headers: Vec<(&'static str, String)>,
    body: Body,
}

/// A reply that can be stored.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredReply {
    status: u16,
    location: Option<String>,
    /// With its content type.
    body: Option<(String, String)>,
}

impl From<StoredReply> for Reply {
    fn from(StoredReply { status, location, body }: StoredReply) -> Self {
        let reply = body.map_or(Self::empty(status), |(kind, text)| Self::text(&kind, text));
        location.into_iter().fold(reply.status(status), |reply, to| reply.header("Location", to))
    }
}

enum Body {
    Empty,
    Text(String),
    Encoded(Uint8Array),
    Stream(ReadableStream),
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Body::Empty }
    }

    pub fn text(content_type: &str, text: String) -> Self {
        let body = Body::Text(text);
        Self { body, ..Self::empty(200) }.header("Content-Type", content_type)
    }

    pub fn html(page: String) -> Self {
        Self::text("text/html; charset=utf-8", page)
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::text(
            "application/json",
            serde_json::to_string(value).expect("replies are plain data"),
        )
    }

    /// "See other": where to go after a form. `to` is already percent-encoded.
    pub fn redirect(to: impl Into<String>) -> Self {
        Self::empty(303).header("Location", to)
    }

    pub(super) fn problem(error: &Error) -> Self {
        let problem = error.problem();
        Self::json(&problem)
            .status(problem.status)
            .header("Content-Type", "application/problem+json")
    }

    /// The bytes are sent as they are: they already have the reply's `Content-Encoding`.
    pub(super) fn encoded(self, bytes: Uint8Array) -> Self {
        Self { body: Body::Encoded(bytes), ..self }
    }

    /// The runtime gives the stream the reply's `Content-Encoding`.
    pub fn stream(self, stream: ReadableStream) -> Self {
        Self { body: Body::Stream(stream), ..self }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Sets a header, in place of any of that name.
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.headers.push((name, value.into()));
        self
    }

    /// Sets a header unless there is one of that name.
    pub(super) fn or_header(self, name: &'static str, value: &str) -> Self {
        let present = self.headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        if present { self } else { self.header(name, value) }
    }

    /// All that a reply to a change consists of.
    pub(super) fn to_stored(&self) -> StoredReply {
        let header =
            |name: &str| self.headers.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        let text = if let Body::Text(text) = &self.body { Some(text.clone()) } else { None };
        StoredReply {
            status: self.status,
            location: header("Location"),
            body: header("Content-Type").zip(text),
        }
    }

    /// Fails if a header's value is one that HTTP cannot carry.
    pub(super) fn into_response(self) -> Result<Response> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Head {
            status: u16,
            headers: Vec<(&'static str, String)>,
            encode_body: &'static str,
        }
        let Self { status, headers, body } = self;
        let encode_body = if matches!(body, Body::Encoded(_)) { "manual" } else { "automatic" };
        // One text crosses into JavaScript much faster than each header by itself.
        let head = JSON::parse(&serde_json::to_string(&Head { status, headers, encode_body })?)?;
        let body: JsValue = match body {
            Body::Empty => JsValue::NULL,
            Body::Text(text) => Uint8Array::from(text.as_bytes()).into(),
            Body::Encoded(bytes) => bytes.into(),
            Body::Stream(stream) => stream.into(),
        };
        Ok(Response::new_with_opt_buffer_source_and_init(
            Some(body.unchecked_ref()),
            head.unchecked_ref(),
        )?)
    }
}
