//! An upload that waits in the bucket, so that it takes no memory until all of it has come.
//!
//! Its parts are `spool/TIME-RANDOM/N`. The request removes them, or else the upkeep does, by `TIME`.

use super::Bucket;
use crate::error::{Error, Result};
use crate::limits::{SPOOL_PART_BYTES, SPOOL_SECONDS};
use crate::log;
use crate::streams::{Outlet, Piece};
use crate::time::Time;

const PREFIX: &str = "spool/";

pub struct Spool<'a> {
    bucket: &'a Bucket,
    folder: String,
    /// Of the parts that have been begun.
    keys: Vec<String>,
    size: u64,
}

impl<'a> Spool<'a> {
    pub fn new(bucket: &'a Bucket, now: Time) -> Result<Self> {
        let random = getrandom::u64().map_err(|why| Error::internal(why.to_string()))?;
        let folder = format!("{PREFIX}{}-{random:016x}", now.text());
        Ok(Self { bucket, folder, keys: Vec::new(), size: 0 })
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
            let end = most.min(self.size + SPOOL_PART_BYTES);
            let (length, size) = (end - self.size, &mut self.size);
            let write = async |outlet: &Outlet| {
                while let Some(bytes) = piece.take() {
                    *size += bytes.size() as u64;
                    outlet.write(&bytes).await?;
                    if *size < end {
                        piece = next().await?;
                    }
                }
                // R2 must be told a length beforehand, and a chunked body ends when it likes.
                outlet.write_zeros(end - *size).await
            };
            self.bucket.write_stream(key, length, write).await?;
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
        let starts = (0..self.size).step_by(SPOOL_PART_BYTES as usize);
        let ranges = starts.map(|start| 0..SPOOL_PART_BYTES.min(self.size - start));
        let parts: Vec<_> = self.keys.iter().map(String::as_str).zip(ranges).collect();
        let bytes = self.bucket.read_joined(&parts).await?;
        // The start of an upload must not pass for the whole.
        let whole = bytes.len() as u64 == self.size;
        whole.then_some(bytes).ok_or_else(|| Error::internal("a spooled upload came back short"))
    }

    /// A failure is only logged, since the upkeep makes up for it.
    pub async fn remove(self) {
        if let Err(error) = self.bucket.remove_keys(self.keys).await {
            log::error("spool", error.cause().unwrap_or(error.code()));
        }
    }

    /// Removes what requests that were cut off have left.
    pub async fn remove_abandoned(bucket: &Bucket, now: Time) -> Result<()> {
        let newest = format!("{PREFIX}{}", now.minus(SPOOL_SECONDS).text());
        loop {
            let (mut keys, _) = bucket.keys(PREFIX, "").await?;
            keys.retain(|key| *key < newest);
            if keys.is_empty() {
                return Ok(());
            }
            bucket.remove_keys(keys).await?;
        }
    }
}
