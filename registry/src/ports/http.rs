//! A request as the host passes it in, and the body of the response that it gets back.

use std::net::IpAddr;

use async_trait::async_trait;
use bytes::Bytes;
use http::{HeaderMap, Method};
use skillpin_core::byte_size;
use url::Url;

use super::blobs::ByteStream;
use super::runtime::Lease;
use crate::error::{Error, Result};

pub struct Incoming {
    pub method: Method,
    /// With the registry's public origin, which goes into links and decides if cookies are `Secure`.
    pub url: Url,
    pub headers: HeaderMap,
    /// The client's address, not a proxy's.
    pub address: Option<IpAddr>,
    pub body: Box<dyn RequestBody>,
}

/// A large body in memory, and the reservation that covers it.
pub struct Upload {
    pub bytes: Vec<u8>,
    pub lease: Box<dyn Lease>,
}

/// A body that is read only once the request is known to be allowed. Each chunk must be passed to
/// the meter. A client that stops sending is [`Error::Stalled`].
#[async_trait(?Send)]
pub trait RequestBody {
    /// Reads a small body.
    async fn read(&self, meter: BodyMeter) -> Result<Vec<u8>>;

    /// Reads a body that may be large. No memory is reserved until all of it has arrived, so that a
    /// slow client cannot block other uploads.
    async fn upload(&self, meter: BodyMeter) -> Result<Upload>;
}

/// Checks a body against its size limit and its `Content-Length` while it is read.
pub struct BodyMeter {
    declared: Option<u64>,
    limit: u64,
    received: u64,
}

impl BodyMeter {
    pub(crate) fn new(declared: Option<u64>, limit: u64) -> Result<Self> {
        let meter = Self { declared, limit, received: 0 };
        if declared > Some(limit) { Err(meter.too_large()) } else { Ok(meter) }
    }

    /// The largest that the body can be.
    pub fn max_size(&self) -> u64 {
        self.declared.unwrap_or(self.limit)
    }

    /// Counts a chunk of that size, or the end of the body for `None`.
    pub fn count(&mut self, chunk: Option<usize>) -> Result<()> {
        self.received += chunk.unwrap_or(0) as u64;
        match chunk {
            _ if self.received > self.limit => Err(self.too_large()),
            // The start of a `SKILL.md` can be a valid skill, and must not be published as one.
            None if self.declared > Some(self.received) => Err(Self::cut_short()),
            _ => Ok(()),
        }
    }

    /// The error for a body whose connection broke.
    pub fn cut_short() -> Error {
        Error::bad_request("The request's body was cut short.")
    }

    fn too_large(&self) -> Error {
        let why = format!("The request is larger than the limit of {}.", byte_size(self.limit));
        Error::TooLarge { why, report: None }
    }
}

/// A response's body. The host sends it as it is, except for [`Self::Gzip`].
pub enum Body {
    Empty,
    Bytes(Bytes),
    Stream(Box<dyn ByteStream>),
    /// The host compresses the stream with gzip. workerd does that much faster than wasm could.
    Gzip(Box<dyn ByteStream>),
}
