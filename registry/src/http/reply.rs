//! A builder for responses.

use http::header::{CONTENT_TYPE, InvalidHeaderValue, LOCATION};
use http::{HeaderMap, HeaderName, HeaderValue, Response};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ports::Body;

/// The header map's initial capacity: enough for a download, which has the most headers.
const HEADERS: usize = 12;

pub struct Reply {
    pub status: u16,
    /// An invalid value is reported by [`Self::into_response`].
    headers: Result<HeaderMap, InvalidHeaderValue>,
    body: Body,
}

/// The parts of a reply to a write, in a form that can be stored.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredReply {
    status: u16,
    location: Option<String>,
    /// The content type and the text.
    body: Option<(String, String)>,
}

impl From<StoredReply> for Reply {
    fn from(StoredReply { status, location, body }: StoredReply) -> Self {
        let reply = body.map_or(Self::empty(status), |(kind, text)| Self::text(&kind, text));
        location.into_iter().fold(reply.status(status), |reply, to| reply.header(LOCATION, to))
    }
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Ok(HeaderMap::with_capacity(HEADERS)), body: Body::Empty }
    }

    pub fn text(content_type: &str, text: String) -> Self {
        Self::empty(200).body(Body::Bytes(text.into())).header(CONTENT_TYPE, content_type)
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

    /// A 303 redirect, as sent after a form. `to` must already be percent-encoded.
    pub fn redirect(to: impl Into<String>) -> Self {
        Self::empty(303).header(LOCATION, to.into())
    }

    pub fn problem(error: &Error) -> Self {
        Self::json(&error.problem()).header(CONTENT_TYPE, "application/problem+json").failed(error)
    }

    /// Sets the status of `error`, and the header that goes with it.
    pub fn failed(self, error: &Error) -> Self {
        let reply = self.status(error.status());
        error.header().into_iter().fold(reply, |reply, (name, value)| reply.header(name, value))
    }

    pub fn body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Sets a header, replacing any existing value.
    pub fn header(self, name: HeaderName, value: impl AsRef<[u8]>) -> Self {
        let headers = self.headers.and_then(|mut headers| {
            headers.insert(name, HeaderValue::from_bytes(value.as_ref())?);
            Ok(headers)
        });
        Self { headers, ..self }
    }

    /// Sets a header unless it is already set.
    pub(super) fn or_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        if let Ok(headers) = &mut self.headers {
            headers.entry(name).or_insert(value);
        }
        self
    }

    pub(super) fn to_stored(&self) -> StoredReply {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let header = |name| Some(text(self.headers.as_ref().ok()?.get(name)?.as_bytes()));
        let body = if let Body::Bytes(bytes) = &self.body { Some(text(bytes)) } else { None };
        StoredReply {
            status: self.status,
            location: header(LOCATION),
            body: header(CONTENT_TYPE).zip(body),
        }
    }

    /// Fails if a header has an invalid value.
    pub fn into_response(self) -> Result<Response<Body>> {
        let mut response = Response::new(self.body);
        *response.status_mut() = self.status.try_into().expect("a status has three digits");
        *response.headers_mut() = self.headers.map_err(|why| Error::internal(why.to_string()))?;
        Ok(response)
    }
}
