//! Buffers an upload in R2, so that it takes no memory until all of it has arrived.
//!
//! Its parts are `spool/TIME-RANDOM/N`. The request removes them, or else the hourly job does.

use skillpin_registry::ports::Blobs;
use skillpin_registry::time::HOUR;
use skillpin_registry::{Error, Result};

use crate::r2::R2;
use crate::runtime::CONSOLE;
use crate::streams::{PIECE_BYTES, Piece, StreamWriter};
use crate::timer::now;

const PREFIX: &str = "spool/";
/// The size of a part: a whole number of pieces.
const PART_BYTES: u64 = 16 * PIECE_BYTES;
/// When a spool counts as abandoned. The slowest upload that never stalls takes 67 minutes.
const ABANDONED_SECONDS: u32 = 6 * HOUR;
const KEYS_PER_PAGE: usize = 500;

pub struct Spool<'a> {
    r2: &'a R2,
    folder: String,
    /// The keys of the parts that have been started.
    keys: Vec<String>,
    size: u64,
}

impl<'a> Spool<'a> {
    pub fn new(r2: &'a R2) -> Result<Self> {
        let random = getrandom::u64().map_err(|why| Error::internal(why.to_string()))?;
        let folder = format!("{PREFIX}{}-{random:016x}", now().text());
        Ok(Self { r2, folder, keys: Vec::new(), size: 0 })
    }

    /// Stores `first` and all that `next` gives, which is at most `most` bytes.
    pub async fn fill(
        &mut self,
        first: Piece,
        mut next: impl AsyncFnMut() -> Result<Option<Piece>>,
        most: u64,
    ) -> Result<()> {
        let mut piece = Some(first);
        while piece.is_some() {
            let key = format!("{}/{}", self.folder, self.keys.len());
            self.keys.push(key.clone());
            let end = most.min(self.size + PART_BYTES);
            let (length, size) = (end - self.size, &mut self.size);
            let write = async |writer: &StreamWriter| {
                while let Some(bytes) = piece.take() {
                    *size += bytes.size() as u64;
                    writer.write(&bytes).await?;
                    if *size < end {
                        piece = next().await?;
                    }
                }
                // R2 needs the length in advance, so the last part of a chunked body is padded.
                writer.write_zeros(end - *size).await
            };
            self.r2.write_stream(key, length, write).await?;
            if self.size == end {
                piece = next().await?;
            }
        }
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub async fn read(&self) -> Result<Vec<u8>> {
        let starts = (0..self.size).step_by(PART_BYTES as usize);
        let ranges = starts.map(|start| 0..PART_BYTES.min(self.size - start));
        let parts: Vec<_> = self.keys.iter().map(String::as_str).zip(ranges).collect();
        // The start of an upload must not pass for the whole.
        let whole = self.r2.read_joined(&parts).await?.filter(|it| it.len() as u64 == self.size);
        whole.ok_or_else(|| Error::internal("a spooled upload came back short"))
    }

    /// A failure is only logged, since the hourly job removes what is left.
    pub async fn remove(self) {
        if let Err(error) = self.r2.remove(self.keys).await {
            CONSOLE.error("spool", &error);
        }
    }
}

/// Removes the spools of interrupted requests.
pub async fn remove_abandoned(r2: &R2) -> Result<()> {
    let newest = format!("{PREFIX}{}", now().minus(ABANDONED_SECONDS).text());
    loop {
        let mut keys = r2.list(PREFIX, "", KEYS_PER_PAGE).await?.keys;
        keys.retain(|key| *key < newest);
        if keys.is_empty() {
            return Ok(());
        }
        r2.remove(keys).await?;
    }
}
