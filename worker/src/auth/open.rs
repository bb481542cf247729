//! Packages that were lately found to be open, so that a popular one costs no query.
//!
//! A change made through this isolate holds at once, and one made elsewhere within seconds.

use std::cell::RefCell;

use clru::CLruCache;
use skillpin_core::Digest;

use crate::limits::{OPEN_MEMORY_SECONDS, OPEN_PACKAGES};
use crate::storage::Object;
use crate::time::Time;

/// When a question was put to the database.
#[derive(Clone, Copy)]
pub struct Asked {
    at: Time,
    changes: u64,
}

struct Known {
    /// How often a skill has been closed or deleted here.
    changes: u64,
    packages: CLruCache<Digest, (Asked, Object, u64)>,
}

thread_local! {
    static KNOWN: RefCell<Known> = RefCell::new(Known { changes: 0, packages: CLruCache::new(OPEN_PACKAGES) });
}

pub(super) fn asking(at: Time) -> Asked {
    Asked { at, changes: KNOWN.with_borrow(|known| known.changes) }
}

pub(super) fn remember(asked: Asked, object: Object, size: u64) {
    KNOWN.with_borrow_mut(|known| known.packages.put(object.digest, (asked, object, size)));
}

/// Where the package is and its size, if it is known to be open.
pub(super) fn recall(digest: Digest, now: Time) -> Option<(Object, u64)> {
    KNOWN.with_borrow_mut(|known| {
        let &(asked, object, size) = known.packages.get(&digest)?;
        let holds = asked.changes == known.changes && now < asked.at.plus(OPEN_MEMORY_SECONDS);
        holds.then_some((object, size))
    })
}

/// To be called after any change that may have closed a package.
pub fn forget() {
    KNOWN.with_borrow_mut(|known| known.changes += 1);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_ends_with_time_or_with_a_change_since_it_was_asked_for() {
        let (start, object) = (Time::default(), Object { id: 1, digest: Digest::of(b"") });
        let is_open = |seconds| recall(object.digest, start.plus(seconds)).is_some();
        remember(asking(start), object, 1);
        assert!(is_open(OPEN_MEMORY_SECONDS - 1) && !is_open(OPEN_MEMORY_SECONDS));

        let asked = asking(start);
        forget();
        remember(asked, object, 1);
        assert!(!is_open(0));
    }
}
