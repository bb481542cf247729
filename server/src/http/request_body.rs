//! Reading a request's body. A large upload is spooled to a temporary file.

use std::cell::Cell;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use http::header::EXPECT;
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use skillpin_registry::limits::{KIB, MIB};
use skillpin_registry::ports::{BodyMeter, RequestBody, Runtime, Upload, WhenFull, async_trait};
use skillpin_registry::{Error, Result};
use tokio::time::timeout;

use crate::runtime::{Native, on_disk};

/// This much of a body must arrive within each `stall`, and no more of it is held in memory.
const PIECE_BYTES: usize = 256 * KIB as usize;
/// Limits on reading the rest of a refused request.
const DISCARDED_BYTES: u64 = 256 * MIB;
const DISCARD_IDLE: Duration = Duration::from_secs(1);

pub struct Spooler {
    pub runtime: Arc<Native>,
    pub folder: PathBuf,
}

pub struct ServerBody {
    /// Taken out while it is being read.
    body: Cell<Option<Incoming>>,
    /// Whether the client waits for `100 Continue`, which the first read sends.
    awaits_continue: Cell<bool>,
    spooler: Arc<Spooler>,
}

impl ServerBody {
    pub fn new(body: Incoming, headers: &HeaderMap, spooler: Arc<Spooler>) -> Self {
        let body = Cell::new(Some(body).filter(|body| !body.is_end_stream()));
        Self { body, awaits_continue: Cell::new(headers.contains_key(EXPECT)), spooler }
    }

    /// The next [`PIECE_BYTES`] or a little more. A shorter piece is the last.
    async fn piece(&self, meter: &mut BodyMeter) -> Result<Vec<u8>> {
        let mut piece = Vec::new();
        let Some(mut body) = self.body.take() else { return Ok(piece) };
        self.awaits_continue.set(false);
        let fill = async {
            while piece.len() < PIECE_BYTES {
                let Some(frame) = body.frame().await else { return meter.count(None) };
                let chunk =
                    frame.map_err(|_| BodyMeter::cut_short())?.into_data().unwrap_or_default();
                meter.count(Some(chunk.len()))?;
                piece.extend_from_slice(&chunk);
            }
            Ok(())
        };
        let filled = timeout(self.spooler.runtime.stall, fill).await.map_err(|_| Error::Stalled)?;
        self.body.set(Some(body));
        filled.map(|()| piece)
    }
}

#[async_trait(?Send)]
impl RequestBody for ServerBody {
    /// A small body's limit is less than one piece.
    async fn read(&self, mut meter: BodyMeter) -> Result<Vec<u8>> {
        self.piece(&mut meter).await
    }

    async fn upload(&self, mut meter: BodyMeter) -> Result<Upload> {
        let reserve = |size: usize| self.spooler.runtime.reserve(size as u64, WhenFull::Wait);
        let mut piece = self.piece(&mut meter).await?;
        if piece.len() < PIECE_BYTES {
            return Ok(Upload { lease: reserve(piece.len()).await?, bytes: piece });
        }
        let (folder, stall) = (self.spooler.folder.clone(), self.spooler.runtime.stall);
        let (mut file, mut size) = (on_disk(stall, || tempfile::tempfile_in(folder)).await?, 0);
        while !piece.is_empty() {
            size += piece.len();
            file = on_disk(stall, move || file.write_all(&piece).map(|()| file)).await?;
            piece = self.piece(&mut meter).await?;
        }
        let lease = reserve(size).await?;
        let read_back = move || {
            let mut bytes = vec![0; size];
            file.rewind()?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        Ok(Upload { bytes: on_disk(stall, read_back).await?, lease })
    }
}

/// Reads and discards the rest of a refused request. Closing the connection instead would reset it,
/// and a client that is still sending would never see the response.
impl Drop for ServerBody {
    fn drop(&mut self) {
        let unread = self.body.take().filter(|body| !body.is_end_stream());
        let Some(mut body) = unread.filter(|_| !self.awaits_continue.get()) else { return };
        let discard = async move {
            let mut discarded = 0;
            while discarded < DISCARDED_BYTES
                && let Ok(Some(Ok(frame))) = timeout(DISCARD_IDLE, body.frame()).await
            {
                discarded += frame.data_ref().map_or(0, |chunk| chunk.len() as u64);
            }
        };
        let stall = self.spooler.runtime.stall;
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { timeout(stall, discard).await });
        }
    }
}
