//! Keeps the requests that share an isolate within its 128 MB.
//!
//! The isolate has one thread, so checking adds at most one package to its memory. It is therefore
//! enough to limit what requests hold while they wait for I/O.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use skillpin_core::limits::UPLOAD_BYTES;
use skillpin_registry::limits::MIB;
use skillpin_registry::time::Time;
use skillpin_registry::{Error, Result, ports};

use crate::timer::{Timer, within};

/// The most that all leases together may hold.
const HELD_BYTES: u64 = UPLOAD_BYTES + 4 * MIB;
/// A lease of more than this leaves the others only [`BESIDE_LARGE_BYTES`].
const LARGE_BYTES: u64 = 5 * MIB;
const BESIDE_LARGE_BYTES: u64 = 2 * MIB;
/// A request polls for free memory. Another request cannot wake it, since it would then run in that
/// request's context.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    static LEASES: Cell<i64> = const { Cell::new(0) };
    /// When each request that holds a lease last ran.
    static HOLDERS: RefCell<Vec<Weak<Cell<Time>>>> = const { RefCell::new(Vec::new()) };
}

/// A reservation of memory, which ends when it is dropped.
pub struct Lease(u64);

impl Lease {
    pub fn take(bytes: u64) -> Result<Self> {
        LEASES.set(LEASES.get() + 1);
        let mut lease = Self(0);
        ports::Lease::resize(&mut lease, bytes)?;
        Ok(lease)
    }

    /// As [`Self::take`], but waits for room, for at most `timeout`.
    pub async fn wait_for(bytes: u64, timeout: Duration) -> Result<Self> {
        let taking = async {
            loop {
                match Self::take(bytes) {
                    Ok(lease) => return lease,
                    Err(_) => Timer::new(POLL_INTERVAL).await,
                }
            }
        };
        within(timeout, taking).await.ok_or(Error::Busy)
    }
}

impl ports::Lease for Lease {
    fn resize(&mut self, bytes: u64) -> Result<()> {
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
        LEASES.set(LEASES.get() - 1);
    }
}

/// Records when a request last ran, for as long as it holds a lease. workerd can end a request
/// without running its destructors, which would leak the lease.
#[derive(Default)]
pub struct Holder {
    held: i64,
    ran: Option<Rc<Cell<Time>>>,
}

impl Holder {
    /// Runs one step of the request. Leases taken or dropped during it count as that request's.
    pub fn run<T>(&mut self, now: impl FnOnce() -> Time, step: impl FnOnce() -> T) -> T {
        let before = LEASES.get();
        let outcome = step();
        self.held += LEASES.get() - before;
        if self.held == 0 {
            self.ran = None;
        } else {
            let listed = || {
                let ran = Rc::default();
                HOLDERS.with_borrow_mut(|holders| holders.push(Rc::downgrade(&ran)));
                ran
            };
            self.ran.get_or_insert_with(listed).set(now());
        }
        outcome
    }
}

/// The earliest time at which a request that holds a lease last ran.
pub fn longest_wait_began() -> Option<Time> {
    HOLDERS.with_borrow_mut(|holders| {
        holders.retain(|ran| ran.strong_count() > 0);
        let times = holders.iter().filter_map(Weak::upgrade).map(|ran| ran.get());
        times.reduce(|one, other| if other < one { other } else { one })
    })
}

#[cfg(test)]
mod tests {
    use skillpin_registry::ports::Lease as _;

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

    #[test]
    fn a_request_is_watched_only_while_it_holds_something() {
        let at = |seconds| move || Time::default().plus(seconds);
        let [mut idle, mut first, mut second] = <[Holder; 3]>::default();
        idle.run(at(1), || drop(Lease::take(1)));
        let lease = first.run(at(2), || Lease::take(1));
        let _empty = second.run(at(3), || Lease::take(0));
        assert_eq!(longest_wait_began(), Some(at(2)()));
        first.run(at(4), || drop(lease));
        second.run(at(5), || ());
        assert_eq!(longest_wait_began(), Some(at(5)()));
    }
}
