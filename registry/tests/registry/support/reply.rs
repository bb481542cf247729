//! A response, as a client has it once all of it has arrived.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use futures_util::StreamExt;
use http::{HeaderMap, Response};
use skillpin_registry::ports::{Body, ByteStream};

use super::*;

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    /// After its `Content-Encoding` has been undone.
    pub bytes: Vec<u8>,
}

impl Reply {
    /// Does the work of a host and of an HTTP client.
    pub(super) async fn receive(response: Response<Body>, is_head: bool) -> Self {
        let (head, body) = response.into_parts();
        let mut reply = Self { status: head.status.into(), headers: head.headers, bytes: vec![] };
        if is_head {
            return reply;
        }
        reply.bytes = match body {
            Body::Empty => Vec::new(),
            Body::Bytes(bytes) => bytes.into(),
            Body::Stream(stream) => write_all(stream, Vec::new()).await,
            Body::Gzip(stream) => {
                let encoder = GzEncoder::new(Vec::new(), Compression::fast());
                write_all(stream, encoder).await.finish().unwrap()
            }
        };
        if let Some(length) = reply.header("Content-Length") {
            assert_eq!(length, reply.bytes.len().to_string(), "Content-Length");
        }
        if reply.header("Content-Encoding") == Some("gzip") {
            let sent = std::mem::take(&mut reply.bytes);
            GzDecoder::new(&*sent).read_to_end(&mut reply.bytes).unwrap();
        }
        reply
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// An object, with the names in lower case.
    pub fn headers(&self) -> Value {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap())).collect()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    /// All that it tells: the status, the headers and the body.
    pub fn transcript(&self) -> String {
        format!("{}\n{:?}\n{}", self.status, self.headers, self.text())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let Ok(json) = serde_json::from_slice(&self.bytes) else {
            panic!("not JSON: {}", self.transcript())
        };
        json
    }

    /// Asserts success, and returns the JSON, or null if there is no body.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text());
        if self.bytes.is_empty() { Value::Null } else { self.json() }
    }

    /// Asserts that it is this problem, and returns its JSON.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        assert_like!(self.json(), { "status": status, "code": code });
        assert_eq!(self.header("Content-Type"), Some("application/problem+json"));
        self.json()
    }

    /// The seconds of its `Retry-After` header.
    pub fn retry_after(&self) -> Option<u32> {
        self.header("Retry-After")?.parse().ok()
    }
}

async fn write_all<W: Write>(mut stream: Box<dyn ByteStream>, mut writer: W) -> W {
    while let Some(chunk) = stream.next().await {
        writer.write_all(&chunk.expect("the body broke off")).unwrap();
    }
    writer
}
