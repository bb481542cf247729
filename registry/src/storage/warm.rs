//! An in-memory cache of small packages and files, by digest.
//!
//! A digest's bytes never change, so entries never go stale. The cache does not check access, so
//! only a `Permit` may read it.

use std::hash::RandomState;
use std::io::Write;

use bytes::Bytes;
use clru::{CLruCache, WeightScale};
use flate2::Compression;
use flate2::write::GzEncoder;
use parking_lot::Mutex;
use skillpin_core::Digest;

use crate::limits::WARM_BYTES;

/// The approximate overhead of an entry.
const ENTRY_BYTES: usize = 512;

/// A `Content-Encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coding {
    Identity,
    Gzip,
}

struct BySize;

impl<K> WeightScale<K, Bytes> for BySize {
    fn weight(&self, _: &K, bytes: &Bytes) -> usize {
        ENTRY_BYTES + bytes.len()
    }
}

pub struct WarmCache(Mutex<CLruCache<(Digest, Coding), Bytes, RandomState, BySize>>);

impl Default for WarmCache {
    fn default() -> Self {
        Self(Mutex::new(CLruCache::with_scale(WARM_BYTES, BySize)))
    }
}

impl WarmCache {
    pub fn get(&self, digest: Digest, coding: Coding) -> Option<Bytes> {
        self.0.lock().get(&(digest, coding)).cloned()
    }

    /// Encodes `bytes`, which have this digest, and caches and returns the result.
    pub fn insert(&self, digest: Digest, coding: Coding, mut bytes: Vec<u8>) -> Bytes {
        if coding == Coding::Gzip {
            bytes = gzip(&bytes);
        }
        let bytes = Bytes::from(bytes.into_boxed_slice());
        drop(self.0.lock().put_with_weight((digest, coding), bytes.clone()));
        bytes
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}
