//! Keeps the requests that share an isolate within its 128 MB.
//!
//! Only one request computes at a time, and that takes at most one more package's worth. So it is
//! enough to bound what requests hold while they wait, and to turn away the one that would pass it.

use std::cell::Cell;

use crate::error::{Error, Result};
use crate::limits::{BESIDE_LARGE_BYTES, HELD_BYTES, LARGE_BYTES};

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
}

/// The right to hold some bytes, until it is dropped.
#[derive(Default)]
pub struct Lease(u64);

impl Lease {
    pub fn take(bytes: u64) -> Result<Self> {
        let mut lease = Self::default();
        lease.resize(bytes)?;
        Ok(lease)
    }

    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        // Large blocks that overlap in time leave holes, and a wasm memory never shrinks.
        let alone = HELD_BYTES - BESIDE_LARGE_BYTES;
        let bytes = if bytes > LARGE_BYTES { bytes.max(alone) } else { bytes };
        let held = HELD.get() - self.0 + bytes;
        if held > HELD_BYTES {
            return Err(Error::Busy);
        }
        HELD.set(held);
        self.0 = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        HELD.set(HELD.get() - self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_one_request_holds_is_denied_to_others_until_it_ends() {
        let mut first = Lease::take(HELD_BYTES - 1).unwrap();
        assert!(Lease::take(2).is_err());
        assert!(first.resize(HELD_BYTES + 1).is_err());
        assert!(Lease::take(1).is_ok());
        drop(first);
        assert!(Lease::take(HELD_BYTES).is_ok());
    }

    #[test]
    fn large_requests_take_turns_and_small_ones_pass() {
        let _large = Lease::take(LARGE_BYTES + 1).unwrap();
        assert!(Lease::take(LARGE_BYTES + 1).is_err());
        assert!(Lease::take(BESIDE_LARGE_BYTES).is_ok());
    }
}
