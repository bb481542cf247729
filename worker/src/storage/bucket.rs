//! R2, which holds the packages. No call waits for longer than the `stall` setting.

use std::ops::Range;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use serde::Deserialize;
use skillpin_core::{Digest, Package};
use worker::web_sys::ReadableStream;
use worker::{Conditional, Data, ResponseBody};

use super::{Id, patiently};
use crate::error::{Error, Result};
use crate::streams::{Outlet, Pieces};

/// A larger package goes to R2 as a stream.
const COPIED_BYTES: usize = 256 * 1024;
const KEYS_PER_PAGE: u32 = 500;

pub struct Bucket {
    r2: worker::Bucket,
    patience: Duration,
}

/// Where one package is kept: a row of the `packages` table.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Object {
    pub id: Id,
    pub digest: Digest,
}

impl Object {
    pub fn key(self) -> String {
        format!("packages/{}/{}.zip", self.digest.hex(), self.id)
    }

    /// The id of the row that a key would belong to.
    pub fn id_in(key: &str) -> Option<Id> {
        key.rsplit_once('/')?.1.strip_suffix(".zip")?.parse().ok()
    }
}

impl Bucket {
    pub fn new(r2: worker::Bucket, patience: Duration) -> Self {
        Self { r2, patience }
    }

    /// Writes the package unless it is there. R2 checks the bytes against the digest.
    pub async fn put(&self, object: Object, package: &Package) -> Result<()> {
        if self.has(object).await? {
            return Ok(());
        }
        let absent = Conditional { etag_does_not_match: Some("*".into()), ..Default::default() };
        let put = async |data| {
            let put = self.r2.put(object.key(), data).sha256(object.digest.as_bytes());
            put.only_if(absent).execute().await.map(drop)
        };
        match self.send(package, put).await {
            // R2 takes one write a second for a key, and the one that it took has the same bytes.
            Err(error) if !self.has(object).await? => Err(error),
            _ => Ok(()),
        }
    }

    /// Writes the package over whatever is there.
    pub async fn replace(&self, object: Object, package: &Package) -> Result<()> {
        let put = async |data| {
            let put = self.r2.put(object.key(), data).sha256(object.digest.as_bytes());
            put.execute().await.map(drop)
        };
        self.send(package, put).await
    }

    /// Writes an object of `length` bytes, which `write` gives as they come.
    pub(super) async fn write_stream(
        &self,
        key: String,
        length: u64,
        write: impl AsyncFnOnce(&Outlet) -> Result<()>,
    ) -> Result<()> {
        let put = async |data| self.r2.put(key, data).execute().await.map(drop);
        self.feed(length, write, put).await
    }

    async fn send(
        &self,
        package: &Package,
        put: impl AsyncFnOnce(Data) -> worker::Result<()>,
    ) -> Result<()> {
        let bytes = package.bytes();
        if bytes.len() <= COPIED_BYTES {
            return patiently(self.patience, put(bytes.to_vec().into())).await;
        }
        self.feed(bytes.len() as u64, async |outlet| outlet.write_bytes(bytes).await, put).await
    }

    /// The time limit is on each step, so a large object may take longer as a whole.
    async fn feed(
        &self,
        length: u64,
        write: impl AsyncFnOnce(&Outlet) -> Result<()>,
        put: impl AsyncFnOnce(Data) -> worker::Result<()>,
    ) -> Result<()> {
        let (outlet, stream) = Outlet::new(length, self.patience);
        let writing = async {
            write(&outlet).await?;
            outlet.close().await
        };
        match select(pin!(put(stream.into())), pin!(writing)).await {
            Either::Left((outcome, _)) => patiently(self.patience, async { outcome }).await,
            Either::Right((Ok(()), putting)) => patiently(self.patience, putting).await,
            Either::Right((Err(error), _)) => Err(error),
        }
    }

    /// A page of the packages' keys in order, and whether there are more.
    pub async fn keys_after(&self, key: &str) -> Result<(Vec<String>, bool)> {
        self.keys("packages/", key).await
    }

    pub(super) async fn keys(&self, prefix: &str, after: &str) -> Result<(Vec<String>, bool)> {
        let list = self.r2.list().prefix(prefix).limit(KEYS_PER_PAGE);
        let list = if after.is_empty() { list } else { list.start_after(after) };
        let found = patiently(self.patience, list.execute()).await?;
        Ok((found.objects().iter().map(worker::Object::key).collect(), found.truncated()))
    }

    /// Fails unless the bucket answers.
    pub async fn probe(&self) -> Result<()> {
        patiently(self.patience, self.r2.head("packages")).await.map(drop)
    }

    async fn has(&self, object: Object) -> Result<bool> {
        Ok(self.size(object).await?.is_some())
    }

    /// `None` if it is not there.
    pub async fn size(&self, object: Object) -> Result<Option<u64>> {
        Ok(patiently(self.patience, self.r2.head(object.key())).await?.map(|found| found.size()))
    }

    /// Some bytes of a package, which do not pass through this module's memory. `range` is not empty.
    pub async fn stream(&self, object: Object, range: Range<u64>) -> Result<ReadableStream> {
        self.open(&object.key(), range).await
    }

    async fn open(&self, key: &str, range: Range<u64>) -> Result<ReadableStream> {
        let (offset, length) = (range.start, range.end - range.start);
        let get = self.r2.get(key).range(worker::Range::OffsetWithLength { offset, length });
        let found = patiently(self.patience, get.execute()).await?;
        match found.as_ref().and_then(|found| found.body()).map(|body| body.response_body()) {
            Some(Ok(ResponseBody::Stream(stream))) => Ok(stream),
            _ => Err(Error::internal(format!("the bucket lacks {key}"))),
        }
    }

    pub async fn read(&self, object: Object, range: Range<u64>) -> Result<Vec<u8>> {
        self.read_joined(&[(&object.key(), range)]).await
    }

    /// A range of each of some objects, one after another.
    pub(super) async fn read_joined(&self, parts: &[(&str, Range<u64>)]) -> Result<Vec<u8>> {
        let size: u64 = parts.iter().map(|(_, range)| range.end - range.start).sum();
        let mut bytes = Vec::with_capacity(size as usize);
        let mut reading: Option<Pieces> = None;
        for (key, range) in parts.iter().filter(|(_, range)| !range.is_empty()) {
            let stream = self.open(key, range.clone()).await?;
            let pieces = match &mut reading {
                Some(pieces) => pieces.switch_to(stream).map(|()| pieces)?,
                None => reading.insert(Pieces::new(stream, size)?),
            };
            while let Some(piece) = patiently(self.patience, pieces.next()).await? {
                piece.append_to(&mut bytes);
            }
        }
        Ok(bytes)
    }

    /// Takes at most 1,000.
    pub async fn remove(&self, objects: &[Object]) -> Result<()> {
        self.remove_keys(objects.iter().map(|object| object.key()).collect()).await
    }

    pub(super) async fn remove_keys(&self, keys: Vec<String>) -> Result<()> {
        patiently(self.patience, self.r2.delete_multiple(keys)).await
    }
}
