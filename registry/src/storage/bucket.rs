//! Package storage in the blob store.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use skillpin_core::{Digest, Package};

use super::Id;
use crate::error::{Error, Result};
use crate::ports::{Blobs, ByteStream, Keys};

const PREFIX: &str = "packages/";
const KEYS_PER_PAGE: usize = 500;

#[derive(Clone, Copy)]
pub struct Bucket<'a>(pub &'a dyn Blobs);

/// One stored package: a row of the `packages` table.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Object {
    pub id: Id,
    pub digest: Digest,
}

impl Object {
    pub fn key(self) -> String {
        format!("{PREFIX}{}/{}.zip", self.digest.hex(), self.id)
    }

    /// Parses the row id from an object's key.
    pub fn id_in(key: &str) -> Option<Id> {
        key.rsplit_once('/')?.1.strip_suffix(".zip")?.parse().ok()
    }

    fn missing(self) -> Error {
        Error::internal(format!("the bucket lacks {}", self.key()))
    }
}

impl Bucket<'_> {
    /// Stores the package. An object that is already there may be kept.
    pub async fn put(self, object: Object, package: &Arc<Package>) -> Result<()> {
        self.0.put(&object.key(), package).await
    }

    /// Stores the package, overwriting any existing object.
    pub async fn replace(self, object: Object, package: &Arc<Package>) -> Result<()> {
        self.0.replace(&object.key(), package).await
    }

    /// Lists a page of package keys, starting after `key`.
    pub async fn keys_after(self, key: &str) -> Result<Keys> {
        self.0.list(PREFIX, key, KEYS_PER_PAGE).await
    }

    /// `None` if the object is missing.
    pub async fn size(self, object: Object) -> Result<Option<u64>> {
        self.0.size(&object.key()).await
    }

    /// `range` must not be empty.
    pub async fn stream(self, object: Object, range: Range<u64>) -> Result<Box<dyn ByteStream>> {
        self.0.stream(&object.key(), range).await?.ok_or_else(|| object.missing())
    }

    pub async fn read(self, object: Object, range: Range<u64>) -> Result<Vec<u8>> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        self.0.read(&object.key(), range).await?.ok_or_else(|| object.missing())
    }

    /// Deletes up to 1,000 objects.
    pub async fn remove(self, objects: &[Object]) -> Result<()> {
        self.0.remove(objects.iter().map(|object| object.key()).collect()).await
    }
}
