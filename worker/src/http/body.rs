//! Reading a request's body, and never more of it than its limit.

use std::fmt::Display;
use std::time::Duration;

use headers::ContentLength;
use serde::de::DeserializeOwned;
use skillpin_core::byte_size;

use super::Cx;
use crate::error::{Error, Result};
use crate::limits::{BODY_BYTES, PIECE_BYTES};
use crate::memory::{Lease, Slot};
use crate::storage::Spool;
use crate::streams::{Piece, Pieces};
use crate::timer::within;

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
        let mut body = Incoming::of(self, BODY_BYTES)?;
        let first = body.next().await?;
        body.collect(first).await
    }

    /// A large body, and the right to hold it. No lease is held while the client is waited for.
    pub async fn upload(&self, limit: u64) -> Result<(Vec<u8>, Lease)> {
        if self.header("Content-Type").is_some_and(|kind| kind.starts_with("multipart/")) {
            let why =
                "Send the file itself as the body, not a form: with curl, `--data-binary @FILE`.";
            return Err(Error::bad_request(why));
        }
        let mut body = Incoming::of(self, limit)?;
        let most = body.declared.unwrap_or(limit);
        let account = self.caller().map(|caller| caller.account);
        let _slot = (most > BODY_BYTES).then(|| Slot::take(account)).transpose()?;
        match body.next().await? {
            Some(first) if first.size() as u64 == PIECE_BYTES && most > PIECE_BYTES => {
                let mut spool = Spool::new(self.bucket(), self.now())?;
                let outcome = async {
                    spool.fill(first, async || body.next().await, most).await?;
                    let lease = Lease::wait_for(spool.size(), body.patience).await?;
                    Ok((spool.read().await?, lease))
                };
                let outcome = outcome.await;
                spool.remove().await;
                outcome
            }
            first => {
                let bytes = body.collect(first).await?;
                let lease = Lease::wait_for(bytes.len() as u64, body.patience).await?;
                Ok((bytes, lease))
            }
        }
    }
}

/// A request's body, in pieces.
struct Incoming {
    pieces: Option<Pieces>,
    declared: Option<u64>,
    limit: u64,
    received: u64,
    patience: Duration,
}

impl Incoming {
    fn of(cx: &Cx, limit: u64) -> Result<Self> {
        let declared = cx.typed_header().map(|ContentLength(length)| length);
        if declared > Some(limit) {
            return Err(too_large(limit));
        }
        let size = declared.unwrap_or(limit);
        let pieces = cx.request.body().map(|stream| Pieces::new(stream, size)).transpose()?;
        Ok(Self { pieces, declared, limit, received: 0, patience: cx.settings().stall })
    }

    async fn next(&mut self) -> Result<Option<Piece>> {
        let Some(pieces) = &mut self.pieces else { return Ok(None) };
        let cut_short = || Error::bad_request("The request's body was cut short.");
        let read = within(self.patience, pieces.next()).await.ok_or(Error::Stalled)?;
        let piece = read.map_err(|_| cut_short())?;
        self.received += piece.as_ref().map_or(0, Piece::size) as u64;
        match piece {
            _ if self.received > self.limit => Err(too_large(self.limit)),
            // The start of a `SKILL.md` can be a valid skill, and must not be published as one.
            None if self.declared > Some(self.received) => Err(cut_short()),
            piece => Ok(piece),
        }
    }

    /// The piece that was read last, and all after it.
    async fn collect(&mut self, mut piece: Option<Piece>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(some) = piece {
            some.append_to(&mut bytes);
            piece = self.next().await?;
        }
        Ok(bytes)
    }
}

fn too_large(limit: u64) -> Error {
    let why = format!("The request is larger than the limit of {}.", byte_size(limit));
    Error::TooLarge { why, report: None }
}

pub(super) fn malformed(what: &str, why: impl Display) -> Error {
    Error::bad_request(format!("The {what} is wrong: {why}."))
}
