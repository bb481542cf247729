//! Serving stored bytes, with `ETag`, 304, `Range`, `HEAD` and gzip.

use std::ops::{Bound, Range};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use headers::{ETag, HeaderMapExt, IfNoneMatch, IfRange};
use http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE,
    ETAG, VARY,
};
use http::{HeaderName, Method};
use skillpin_core::Digest;

use super::{Reply, Request, accepts_gzip};
use crate::auth::Permit;
use crate::error::{Error, Result};
use crate::limits::{MIN_GZIP_BYTES, OPEN_CACHE_SECONDS, WARM_ITEM_BYTES};
use crate::ports::Body;
use crate::storage::Coding;

const REPR_DIGEST: HeaderName = HeaderName::from_static("repr-digest");

/// A package, or one file of it.
pub struct Download {
    /// Its byte range in the package.
    pub bytes: Range<u64>,
    pub digest: Digest,
    pub content_type: &'static str,
}

impl Download {
    /// Even a 304 or a `HEAD` reveals that the package exists, so those need a permit too.
    pub async fn send(self, req: &Request, permit: &Permit<'_>) -> Result<Reply> {
        let size = self.bytes.end - self.bytes.start;
        let tag = format!("\"{}\"", self.digest);
        let etag: ETag = tag.parse().expect("a digest in quotes is an entity tag");
        let range = req.headers.typed_get::<headers::Range>();
        // Ranges and a `HEAD`'s length refer to the stored bytes, so only a full `GET` is gzipped.
        let whole = range.is_none() && req.method == Method::GET;
        let compressed = whole && size >= MIN_GZIP_BYTES && accepts_gzip(&req.headers);

        let mut reply = Reply::empty(200)
            .header(ETAG, if compressed { format!("W/{tag}") } else { tag })
            .header(
                REPR_DIGEST,
                format!("sha-256=:{}:", BASE64_STANDARD.encode(self.digest.as_bytes())),
            )
            .header(ACCEPT_RANGES, "bytes")
            .header(VARY, "Accept-Encoding");
        if permit.open && req.caller().is_none() {
            reply = reply.header(CACHE_CONTROL, format!("public, max-age={OPEN_CACHE_SECONDS}"));
        }
        if req
            .headers
            .typed_get()
            .is_some_and(|known: IfNoneMatch| !known.precondition_passes(&etag))
        {
            // The client has the bytes, and is about to use them.
            if req.method == Method::GET {
                permit.count_fetch();
            }
            return Ok(reply.status(304));
        }

        let stale = || {
            req.headers.typed_get().is_some_and(|had: IfRange| had.is_modified(Some(&etag), None))
        };
        let mut part = 0..size;
        if let Some(asked) = range.filter(|_| !stale())
            && let Some(asked) = single_range(&asked, size)?
        {
            let range = format!("bytes {}-{}/{size}", asked.start, asked.end - 1);
            reply = reply.status(206).header(CONTENT_RANGE, range);
            part = asked;
        }
        reply = reply.header(CONTENT_TYPE, self.content_type);
        reply = if compressed {
            reply.header(CONTENT_ENCODING, "gzip")
        } else {
            reply.header(CONTENT_LENGTH, (part.end - part.start).to_string())
        };

        if req.method == Method::HEAD || part.is_empty() {
            Ok(reply)
        } else if whole && size <= WARM_ITEM_BYTES {
            let coding = if compressed { Coding::Gzip } else { Coding::Identity };
            Ok(reply.body(Body::Bytes(permit.read_warm(self.bytes, self.digest, coding).await?)))
        } else {
            let start = self.bytes.start;
            let stream = permit.stream(start + part.start..start + part.end).await?;
            Ok(reply.body(if compressed { Body::Gzip(stream) } else { Body::Stream(stream) }))
        }
    }
}

/// Returns `None` for several ranges or a malformed one. HTTP allows a full response to those.
fn single_range(asked: &headers::Range, size: u64) -> Result<Option<Range<u64>>> {
    let mut ranges = asked.satisfiable_ranges(size);
    let (start, end) = match (ranges.next(), ranges.next()) {
        (Some((Bound::Included(start), Bound::Unbounded)), None) => (start, size),
        (Some((Bound::Included(start), Bound::Included(last))), None) if start <= last => {
            (start, size.min(last.saturating_add(1)))
        }
        _ => return Ok(None),
    };
    if start < size { Ok(Some(start..end)) } else { Err(Error::RangeNotSatisfiable { size }) }
}

#[cfg(test)]
mod tests {
    use headers::{Header, HeaderValue};

    use super::*;

    fn of_ten(text: &'static str) -> Result<Option<Range<u64>>> {
        let asked = Header::decode(&mut [HeaderValue::from_static(text)].iter()).unwrap();
        single_range(&asked, 10)
    }

    #[test]
    fn a_range_is_cut_to_the_size() {
        assert_eq!(of_ten("bytes=2-4").unwrap(), Some(2..5));
        assert_eq!(of_ten("bytes=2-").unwrap(), Some(2..10));
        assert_eq!(of_ten("bytes=-3").unwrap(), Some(7..10));
        assert_eq!(of_ten("bytes=9-18446744073709551615").unwrap(), Some(9..10));
    }

    #[test]
    fn odd_ranges_give_the_whole_and_one_past_the_end_fails() {
        for odd in ["bytes=4-2", "bytes=0-1,3-4", "bytes=-99", "bytes=x", "bytes=-"] {
            assert_eq!(of_ten(odd).unwrap(), None, "{odd}");
        }
        assert!(of_ten("bytes=10-").is_err());
        assert!(of_ten("bytes=-0").is_err());
    }
}
