//! Keeps the requests that share an isolate within its 128 MB.
//!
//! Only one request computes at a time, and that takes at most one more package's worth. So it is
//! enough to bound what requests hold while they wait, and to turn away the one that would pass it.

use std::cell::Cell;

use crate::error::{Error, Result};
use crate::limits::HELD_BYTES;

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
}
