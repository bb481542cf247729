//! Object storage for packages. A failure of the store is [`crate::Error::StorageDown`].

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::Stream;
use skillpin_core::Package;

use crate::error::Result;

/// Bytes on their way to a client. A host may downcast its own stream out of a response, as the
/// Worker does so that R2's bytes never pass through the wasm.
pub trait ByteStream: Stream<Item = Result<Bytes>> + Unpin + Any {}
impl<S: Stream<Item = Result<Bytes>> + Unpin + Any> ByteStream for S {}

/// One page of a listing.
pub struct Keys {
    /// In ascending order.
    pub keys: Vec<String>,
    pub more: bool,
}

/// The methods that return an `Option` return `None` for a missing object. A range is never empty.
#[async_trait(?Send)]
pub trait Blobs: Send + Sync {
    /// Stores the package atomically and durably, in place of any object at `key`.
    async fn replace(&self, key: &str, package: &Arc<Package>) -> Result<()>;

    /// As [`Self::replace`], but may keep an existing object, which has the same bytes.
    async fn put(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        self.replace(key, package).await
    }

    async fn size(&self, key: &str) -> Result<Option<u64>>;

    async fn read(&self, key: &str, range: Range<u64>) -> Result<Option<Vec<u8>>>;

    async fn stream(&self, key: &str, range: Range<u64>) -> Result<Option<Box<dyn ByteStream>>>;

    /// At most `limit` of the keys that start with `prefix`, which ends in `/`, and sort after `after`.
    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Keys>;

    /// Takes at most 1,000 keys. A missing object is no error.
    async fn remove(&self, keys: Vec<String>) -> Result<()>;

    /// Fails unless the store answers.
    async fn probe(&self) -> Result<()> {
        self.size("health").await.map(drop)
    }
}
