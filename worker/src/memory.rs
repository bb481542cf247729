//! Keeps the requests that share an isolate within its 128 MB.
//!
//! Only one request computes at a time, and that takes at most one more package's worth. So it is
//! enough to bound what requests hold while they wait, and to turn away the one that would pass it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::limits::{BESIDE_LARGE_BYTES, HELD_BYTES, LARGE_BYTES, SLOTS, SLOTS_PER_ACCOUNT};
use crate::storage::Id;
use crate::time::Time;
use crate::timer::{Timer, within};

/// How often a request that waits for room looks again. Another request cannot wake it, since it
/// would then run in that request's context.
const LOOK_AGAIN: Duration = Duration::from_millis(100);

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    /// The account of each [`Slot`].
    static RECEIVING: RefCell<Vec<Option<Id>>> = const { RefCell::new(Vec::new()) };
    /// When each request that holds a lease or a slot last ran.
    static HOLDERS: RefCell<Vec<Weak<Cell<Time>>>> = const { RefCell::new(Vec::new()) };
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

    /// As [`Self::take`], but waits for room, for at most `patience`.
    pub async fn wait_for(bytes: u64, patience: Duration) -> Result<Self> {
        let taking = async {
            loop {
                match Self::take(bytes) {
                    Ok(lease) => return lease,
                    Err(_) => Timer::new(LOOK_AGAIN).await,
                }
            }
        };
        within(patience, taking).await.ok_or(Error::Busy)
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

/// The right to pass one upload through a small buffer, until it is dropped. A client decides how
/// long that takes, so no account may have them all.
pub struct Slot(Option<Id>);

impl Slot {
    pub fn take(account: Option<Id>) -> Result<Self> {
        RECEIVING.with_borrow_mut(|slots| {
            let own = slots.iter().filter(|other| **other == account).count();
            if slots.len() == SLOTS || own == SLOTS_PER_ACCOUNT {
                return Err(Error::Busy);
            }
            slots.push(account);
            Ok(Self(account))
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        RECEIVING.with_borrow_mut(|slots| {
            slots.iter().position(|account| *account == self.0).map(|at| slots.swap_remove(at))
        });
    }
}

/// Notes when a request last ran, for as long as it holds anything. The runtime can end a request
/// without telling it, and then nothing is dropped.
#[derive(Default)]
pub struct Holder {
    held: i64,
    ran: Option<Rc<Cell<Time>>>,
}

impl Holder {
    /// Runs one step of the request. Whatever is taken or given back meanwhile is the request's.
    pub fn run<T>(&mut self, now: impl FnOnce() -> Time, step: impl FnOnce() -> T) -> T {
        let total = || HELD.get() as i64 + RECEIVING.with_borrow(Vec::len) as i64;
        let before = total();
        let outcome = step();
        self.held += total() - before;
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

/// Of the requests that hold anything, when the one that has waited longest last ran.
pub fn longest_wait_began() -> Option<Time> {
    HOLDERS.with_borrow_mut(|holders| {
        holders.retain(|ran| ran.strong_count() > 0);
        let times = holders.iter().filter_map(Weak::upgrade).map(|ran| ran.get());
        times.reduce(|one, other| if other < one { other } else { one })
    })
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

    #[test]
    fn slots_are_bounded_for_each_account_and_for_all() {
        let most = |account| std::iter::from_fn(move || Slot::take(Some(account)).ok());
        let first: Vec<_> = most(0).collect();
        let others: Vec<_> = (1..100).flat_map(most).collect();
        assert_eq!((first.len(), first.len() + others.len()), (SLOTS_PER_ACCOUNT, SLOTS));
        drop(first);
        assert!(Slot::take(Some(0)).is_ok());
    }

    #[test]
    fn a_request_is_watched_only_while_it_holds_something() {
        let at = |seconds| move || Time::default().plus(seconds);
        let [mut idle, mut first, mut second] = <[Holder; 3]>::default();
        idle.run(at(1), || drop(Lease::take(1)));
        let lease = first.run(at(2), || Lease::take(1));
        let _slot = second.run(at(3), || Slot::take(None));
        assert_eq!(longest_wait_began(), Some(at(2)()));
        first.run(at(4), || drop(lease));
        second.run(at(5), || ());
        assert_eq!(longest_wait_began(), Some(at(5)()));
    }
}
