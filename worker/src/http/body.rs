//! Reading a request's body, and never more of it than its limit.

use std::fmt::Display;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use headers::ContentLength;
use serde::de::DeserializeOwned;
use skillpin_core::byte_size;
use worker::Delay;

use super::Cx;
use crate::error::{Error, Result};
use crate::limits::{BODY_BYTES, STALL_SECONDS};
use crate::memory::Lease;
use crate::streams::Pieces;

/// A body of unknown length gets this much room at first, and then all that it may need: growing
/// step by step would leave the module's memory in pieces.
const FIRST_GUESS_BYTES: u64 = 1 << 20;

impl Cx {
    /// An empty body is taken for `{}`.
    pub async fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let bytes = self.body().await?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        serde_json::from_slice(if text.is_empty() { b"{}" } else { text })
            .map_err(|why| malformed("JSON", why))
    }

    pub async fn form<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_bytes(self.body().await?).map_err(|why| malformed("form", why))
    }

    pub(super) async fn body(&self) -> Result<&[u8]> {
        if let Some(bytes) = self.body.get() {
            return Ok(bytes);
        }
        let bytes = self.small_body().await?;
        Ok(self.body.get_or_init(|| bytes))
    }

    /// It takes no lease, so that visitors who send forms slowly cannot keep uploads out.
    async fn small_body(&self) -> Result<Vec<u8>> {
        self.read_body(BODY_BYTES, &mut |_| Ok(())).await
    }

    /// A large body, and the right to hold it.
    pub async fn upload(&self, limit: u64) -> Result<(Vec<u8>, Lease)> {
        if self.header("Content-Type").is_some_and(|kind| kind.starts_with("multipart/")) {
            let why =
                "Send the file itself as the body, not a form: with curl, `--data-binary @FILE`.";
            return Err(Error::bad_request(why));
        }
        let mut lease = Lease::default();
        let bytes = self.read_body(limit, &mut |room| lease.resize(room)).await?;
        Ok((bytes, lease))
    }

    async fn read_body(
        &self,
        limit: u64,
        make_room: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let too_large = || Error::TooLarge {
            why: format!("The request is larger than the limit of {}.", byte_size(limit)),
            report: None,
        };
        let declared = self.typed_header().map(|ContentLength(length)| length);
        if declared > Some(limit) {
            return Err(too_large());
        }
        let Some(stream) = self.request.body() else { return Ok(Vec::new()) };
        let room = declared.unwrap_or(limit.min(FIRST_GUESS_BYTES));
        make_room(room)?;
        let mut bytes = Vec::with_capacity(room as usize);

        let cut_short = || Error::bad_request("The request's body was cut short.");
        let mut pieces = Pieces::new(stream, room)?;
        while let Some(piece) = promptly(pieces.next()).await?.map_err(|_| cut_short())? {
            let length = bytes.len() + piece.size();
            if length as u64 > limit {
                return Err(too_large());
            } else if length > bytes.capacity() {
                make_room(limit)?;
                bytes.reserve_exact(limit as usize - bytes.len());
            }
            piece.append_to(&mut bytes);
        }
        // The start of a `SKILL.md` can be a valid skill, and must not be published as one.
        if declared > Some(bytes.len() as u64) { Err(cut_short()) } else { Ok(bytes) }
    }
}

/// A client that declares more than it sends must not keep others' uploads out.
async fn promptly<T>(reading: impl Future<Output = T>) -> Result<T> {
    match select(pin!(reading), pin!(Delay::from(Duration::from_secs(STALL_SECONDS)))).await {
        Either::Left((read, _)) => Ok(read),
        Either::Right(_) => Err(Error::Stalled),
    }
}

pub(super) fn malformed(what: &str, why: impl Display) -> Error {
    Error::bad_request(format!("The {what} is wrong: {why}."))
}
