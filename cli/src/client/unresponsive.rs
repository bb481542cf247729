//! Remembers slow and unreachable registries, so that a run warns once and times out once.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::Address;
use crate::system::terminal;

/// How long to wait for a response before telling the user.
const NOTICE_AFTER: Duration = Duration::from_secs(2);

struct Known {
    slow: BTreeSet<Address>,
    timed_out: BTreeSet<Address>,
}

fn known() -> MutexGuard<'static, Known> {
    static KNOWN: Mutex<Known> =
        Mutex::new(Known { slow: BTreeSet::new(), timed_out: BTreeSet::new() });
    KNOWN.lock().expect("no holder of the lock panics")
}

/// Runs `wait`. If that is slow, prints a notice, at most once for each registry.
pub fn watch<T>(address: &Address, wait: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_waiting, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let is_slow = ended.recv_timeout(NOTICE_AFTER) == Err(RecvTimeoutError::Timeout);
            if is_slow && known().slow.insert(address.clone()) {
                terminal::tell(&format!("Waiting for {address}, which has not answered yet.\n"));
            }
        });
        wait()
    })
}

pub fn give_up_on(address: &Address) {
    known().timed_out.insert(address.clone());
}

pub fn is_given_up(address: &Address) -> bool {
    known().timed_out.contains(address)
}
