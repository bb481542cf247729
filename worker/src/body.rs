//! Reading a request's body. An upload of more than one piece is spooled to R2.

use std::sync::Arc;
use std::time::Duration;

use skillpin_registry::ports::{BodyMeter, RequestBody, Upload, async_trait};
use skillpin_registry::{Error, Result};
use worker::web_sys::Request;

use crate::fault::internal;
use crate::memory::Lease;
use crate::r2::R2;
use crate::spool::Spool;
use crate::streams::{PIECE_BYTES, Piece, Pieces};
use crate::timer::within;

pub struct WorkerBody {
    pub request: Request,
    pub r2: Arc<R2>,
}

#[async_trait(?Send)]
impl RequestBody for WorkerBody {
    async fn read(&self, meter: BodyMeter) -> Result<Vec<u8>> {
        let mut reader = self.reader(meter)?;
        let first = reader.next().await?;
        reader.collect(first).await
    }

    async fn upload(&self, meter: BodyMeter) -> Result<Upload> {
        // An empty lease gets this request watched, so that its upload slot cannot leak unnoticed.
        let _watched = Lease::take(0)?;
        let (most, timeout) = (meter.max_size(), self.r2.timeout);
        let mut reader = self.reader(meter)?;
        let (bytes, lease) = match reader.next().await? {
            Some(first) if first.size() as u64 == PIECE_BYTES && most > PIECE_BYTES => {
                let mut spool = Spool::new(&self.r2)?;
                let result = async {
                    spool.fill(first, async || reader.next().await, most).await?;
                    let lease = Lease::wait_for(spool.size(), timeout).await?;
                    Ok::<_, Error>((spool.read().await?, lease))
                };
                let result = result.await;
                spool.remove().await;
                result?
            }
            first => {
                let bytes = reader.collect(first).await?;
                let lease = Lease::wait_for(bytes.len() as u64, timeout).await?;
                (bytes, lease)
            }
        };
        Ok(Upload { bytes, lease: Box::new(lease) })
    }
}

impl WorkerBody {
    fn reader(&self, meter: BodyMeter) -> Result<Reader> {
        let pieces = self.request.body().map(|stream| Pieces::new(stream, meter.max_size()));
        Ok(Reader {
            pieces: pieces.transpose().map_err(internal)?,
            meter,
            timeout: self.r2.timeout,
        })
    }
}

struct Reader {
    pieces: Option<Pieces>,
    meter: BodyMeter,
    timeout: Duration,
}

impl Reader {
    async fn next(&mut self) -> Result<Option<Piece>> {
        let Some(pieces) = &mut self.pieces else { return Ok(None) };
        let read = within(self.timeout, pieces.next()).await.ok_or(Error::Stalled)?;
        let piece = read.map_err(|_| BodyMeter::cut_short())?;
        self.meter.count(piece.as_ref().map(Piece::size))?;
        Ok(piece)
    }

    /// `piece`, which was read last, and the rest of the body.
    async fn collect(&mut self, mut piece: Option<Piece>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(some) = piece {
            some.append_to(&mut bytes);
            piece = self.next().await?;
        }
        Ok(bytes)
    }
}
