//! Small packages and files that were read lately, kept by their digests.
//!
//! Bytes under a digest never change, so nothing here goes stale. It knows nothing of rights: it is
//! reached only through a `Permit`.

use std::cell::RefCell;
use std::hash::RandomState;
use std::io::Write;

use clru::{CLruCache, WeightScale};
use flate2::Compression;
use flate2::write::GzEncoder;
use skillpin_core::Digest;
use worker::js_sys::Uint8Array;

use crate::limits::WARM_BYTES;

/// About what an entry costs beside its bytes.
const ENTRY_BYTES: usize = 512;

/// Bytes in transit are as they are, or compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coding {
    Identity,
    Gzip,
}

struct BySize;

impl<K> WeightScale<K, Uint8Array> for BySize {
    fn weight(&self, _: &K, bytes: &Uint8Array) -> usize {
        ENTRY_BYTES + bytes.length() as usize
    }
}

/// The bytes stay in JavaScript, where a response takes them from.
type Warm = CLruCache<(Digest, Coding), Uint8Array, RandomState, BySize>;

thread_local! {
    static WARM: RefCell<Warm> = RefCell::new(CLruCache::with_scale(WARM_BYTES, BySize));
}

pub fn get(digest: Digest, coding: Coding) -> Option<Uint8Array> {
    WARM.with_borrow_mut(|warm| warm.get(&(digest, coding)).cloned())
}

/// Keeps `bytes`, which have this digest, and gives them in that coding.
pub fn keep(digest: Digest, coding: Coding, mut bytes: Vec<u8>) -> Uint8Array {
    if coding == Coding::Gzip {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        bytes = encoder
            .write_all(&bytes)
            .and_then(|()| encoder.finish())
            .expect("memory takes any write");
    }
    let copy = Uint8Array::from(&*bytes);
    WARM.with_borrow_mut(|warm| drop(warm.put_with_weight((digest, coding), copy.clone())));
    copy
}
