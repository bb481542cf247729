//! The blobs port, on R2.

use std::ops::Range;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{Either, select};
use skillpin_core::Package;
use skillpin_registry::Result;
use skillpin_registry::ports::{Blobs, ByteStream, Keys, async_trait};
use worker::web_sys::ReadableStream;
use worker::{Conditional, Data, ResponseBody};

use crate::fault::{internal, r2_call};
use crate::streams::{JsStream, PIECE_BYTES, Pieces, StreamWriter};

pub struct R2 {
    bucket: worker::Bucket,
    /// For each call, and for each piece of a stream.
    pub timeout: Duration,
}

#[async_trait(?Send)]
impl Blobs for R2 {
    async fn replace(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        self.send(key, package, None).await
    }

    async fn put(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        if self.size(key).await?.is_some() {
            return Ok(());
        }
        let absent = Conditional { etag_does_not_match: Some("*".into()), ..Default::default() };
        match self.send(key, package, Some(absent)).await {
            // R2 accepts one write a second for a key, and a write that won has the same bytes.
            Err(error) if self.size(key).await?.is_none() => Err(error),
            _ => Ok(()),
        }
    }

    async fn size(&self, key: &str) -> Result<Option<u64>> {
        Ok(r2_call(self.timeout, self.bucket.head(key)).await?.map(|found| found.size()))
    }

    async fn read(&self, key: &str, range: Range<u64>) -> Result<Option<Vec<u8>>> {
        self.read_joined(&[(key, range)]).await
    }

    async fn stream(&self, key: &str, range: Range<u64>) -> Result<Option<Box<dyn ByteStream>>> {
        Ok(self.open(key, range).await?.map(|stream| Box::new(JsStream::new(stream)) as _))
    }

    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Keys> {
        let list = self.bucket.list().prefix(prefix).limit(limit as u32);
        let list = if after.is_empty() { list } else { list.start_after(after) };
        let found = r2_call(self.timeout, list.execute()).await?;
        let keys = found.objects().iter().map(worker::Object::key).collect();
        Ok(Keys { keys, more: found.truncated() })
    }

    async fn remove(&self, keys: Vec<String>) -> Result<()> {
        r2_call(self.timeout, self.bucket.delete_multiple(keys)).await
    }
}

impl R2 {
    pub fn new(bucket: worker::Bucket, timeout: Duration) -> Self {
        Self { bucket, timeout }
    }

    /// R2 checks the bytes against the digest. A large package is streamed, to avoid a copy.
    async fn send(&self, key: &str, package: &Package, only_if: Option<Conditional>) -> Result<()> {
        let put = async |data| {
            let put = self.bucket.put(key, data).sha256(package.digest().as_bytes());
            only_if.into_iter().fold(put, |put, it| put.only_if(it)).execute().await.map(drop)
        };
        let (bytes, length) = (package.bytes(), package.bytes().len() as u64);
        if length <= PIECE_BYTES {
            return r2_call(self.timeout, put(Data::from(bytes.to_vec()))).await;
        }
        self.pipe(length, async |writer| writer.write_bytes(bytes).await, put).await
    }

    /// Writes an object of `length` bytes, which `write` supplies as they arrive.
    pub async fn write_stream(
        &self,
        key: String,
        length: u64,
        write: impl AsyncFnOnce(&StreamWriter) -> Result<()>,
    ) -> Result<()> {
        let put = async |data| self.bucket.put(key, data).execute().await.map(drop);
        self.pipe(length, write, put).await
    }

    /// The timeout is for each piece, so a large object may take longer as a whole.
    async fn pipe(
        &self,
        length: u64,
        write: impl AsyncFnOnce(&StreamWriter) -> Result<()>,
        put: impl AsyncFnOnce(Data) -> worker::Result<()>,
    ) -> Result<()> {
        let (writer, stream) = StreamWriter::new(length, self.timeout);
        let writing = async {
            write(&writer).await?;
            writer.close().await
        };
        match select(pin!(put(stream.into())), pin!(writing)).await {
            Either::Left((result, _)) => r2_call(self.timeout, async { result }).await,
            Either::Right((Ok(()), putting)) => r2_call(self.timeout, putting).await,
            Either::Right((Err(error), _)) => Err(error),
        }
    }

    async fn open(&self, key: &str, range: Range<u64>) -> Result<Option<ReadableStream>> {
        let (offset, length) = (range.start, range.end - range.start);
        let get = self.bucket.get(key).range(worker::Range::OffsetWithLength { offset, length });
        let found = r2_call(self.timeout, get.execute()).await?;
        Ok(match found.as_ref().and_then(|found| found.body()).map(|body| body.response_body()) {
            Some(Ok(ResponseBody::Stream(stream))) => Some(stream),
            _ => None,
        })
    }

    /// A range of each of several objects, concatenated. `None` if one of them is missing.
    pub async fn read_joined(&self, parts: &[(&str, Range<u64>)]) -> Result<Option<Vec<u8>>> {
        let size: u64 = parts.iter().map(|(_, range)| range.end - range.start).sum();
        let mut bytes = Vec::with_capacity(size as usize);
        let mut reading: Option<Pieces> = None;
        for (key, range) in parts {
            let Some(stream) = self.open(key, range.clone()).await? else { return Ok(None) };
            let pieces = match &mut reading {
                Some(pieces) => pieces.switch_to(stream).map(|()| pieces).map_err(internal)?,
                None => reading.insert(Pieces::new(stream, size).map_err(internal)?),
            };
            while let Some(piece) = r2_call(self.timeout, pieces.next()).await? {
                piece.append_to(&mut bytes);
            }
        }
        Ok(Some(bytes))
    }
}
