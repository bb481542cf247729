//! The packages in R2.

use std::ops::Range;

use serde::Deserialize;
use skillpin_core::{Digest, Package};
use worker::web_sys::ReadableStream;
use worker::{Conditional, Data, ResponseBody};

use super::Id;
use crate::error::{Error, Result};
use crate::streams::{Pieces, feeding};

/// A larger package goes to R2 as a stream.
const COPIED_BYTES: usize = 256 * 1024;
const KEYS_PER_PAGE: u32 = 500;

pub struct Bucket(worker::Bucket);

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
    pub fn new(bucket: worker::Bucket) -> Self {
        Self(bucket)
    }

    /// Writes the package unless it is there. R2 checks the bytes against the digest.
    pub async fn put(&self, object: Object, package: &Package) -> Result<()> {
        if self.has(object).await? {
            return Ok(());
        }
        let absent = Conditional { etag_does_not_match: Some("*".into()), ..Default::default() };
        let put = async |data| {
            let put = self.0.put(object.key(), data).sha256(object.digest.as_bytes());
            Ok(put.only_if(absent).execute().await.map(drop)?)
        };
        match with_data(package, put).await {
            // R2 takes one write a second for a key, and the one that it took has the same bytes.
            Err(error) if !self.has(object).await? => Err(error),
            _ => Ok(()),
        }
    }

    /// Writes the package over whatever is there.
    pub async fn replace(&self, object: Object, package: &Package) -> Result<()> {
        let put = async |data| {
            let put = self.0.put(object.key(), data).sha256(object.digest.as_bytes());
            Ok(put.execute().await.map(drop)?)
        };
        with_data(package, put).await
    }

    /// A page of keys in order, and whether there are more.
    pub async fn keys_after(&self, key: &str) -> Result<(Vec<String>, bool)> {
        let list = self.0.list().prefix("packages/").limit(KEYS_PER_PAGE);
        let found = if key.is_empty() { list } else { list.start_after(key) }.execute().await?;
        Ok((found.objects().iter().map(worker::Object::key).collect(), found.truncated()))
    }

    /// Fails unless the bucket answers.
    pub async fn probe(&self) -> Result<()> {
        Ok(self.0.head("packages").await.map(drop)?)
    }

    async fn has(&self, object: Object) -> Result<bool> {
        Ok(self.size(object).await?.is_some())
    }

    /// `None` if it is not there.
    pub async fn size(&self, object: Object) -> Result<Option<u64>> {
        Ok(self.0.head(object.key()).await?.map(|found| found.size()))
    }

    /// Some bytes of a package, which do not pass through this module's memory. `range` is not empty.
    pub async fn stream(&self, object: Object, range: Range<u64>) -> Result<ReadableStream> {
        let (offset, length) = (range.start, range.end - range.start);
        let get =
            self.0.get(object.key()).range(worker::Range::OffsetWithLength { offset, length });
        let found = get.execute().await?;
        match found.as_ref().and_then(|found| found.body()).map(|body| body.response_body()) {
            Some(Ok(ResponseBody::Stream(stream))) => Ok(stream),
            _ => Err(Error::internal(format!("the bucket lacks {}", object.key()))),
        }
    }

    pub async fn read(&self, object: Object, range: Range<u64>) -> Result<Vec<u8>> {
        let size = range.end - range.start;
        let mut bytes = Vec::with_capacity(size as usize);
        if !range.is_empty() {
            let mut pieces = Pieces::new(self.stream(object, range).await?, size)?;
            while let Some(piece) = pieces.next().await? {
                piece.append_to(&mut bytes);
            }
        }
        Ok(bytes)
    }

    /// Takes at most 1,000.
    pub async fn remove(&self, objects: &[Object]) -> Result<()> {
        Ok(self.0.delete_multiple(objects.iter().map(|object| object.key()).collect()).await?)
    }
}

async fn with_data(package: &Package, put: impl AsyncFnOnce(Data) -> Result<()>) -> Result<()> {
    match package.bytes() {
        small if small.len() <= COPIED_BYTES => put(small.to_vec().into()).await,
        large => feeding(large, async |stream| put(stream.into()).await).await,
    }
}
