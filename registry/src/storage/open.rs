//! A cache of which packages are open, so that fetching a popular one needs no query.
//!
//! A change made by this instance of the registry clears the cache at once. A change made by
//! another instance takes effect when the entry expires.

use clru::CLruCache;
use parking_lot::Mutex;
use skillpin_core::Digest;

use super::bucket::Object;
use crate::limits::{OPEN_PACKAGE_TTL_SECONDS, OPEN_PACKAGES};
use crate::time::Time;

pub struct OpenPackages(Mutex<State>);

struct State {
    /// Incremented by [`OpenPackages::invalidate`]. Entries of an earlier generation are ignored.
    generation: u64,
    packages: CLruCache<Digest, (QueryStart, Object, u64)>,
}

/// Taken before the query, so that a change during the query invalidates its result.
#[derive(Clone, Copy)]
pub struct QueryStart {
    at: Time,
    generation: u64,
}

impl Default for OpenPackages {
    fn default() -> Self {
        Self(Mutex::new(State { generation: 0, packages: CLruCache::new(OPEN_PACKAGES) }))
    }
}

impl OpenPackages {
    pub fn start_query(&self, at: Time) -> QueryStart {
        QueryStart { at, generation: self.0.lock().generation }
    }

    pub fn insert(&self, start: QueryStart, object: Object, size: u64) {
        self.0.lock().packages.put(object.digest, (start, object, size));
    }

    /// Returns the package's object and size, if it is cached as open.
    pub fn get(&self, digest: Digest, now: Time) -> Option<(Object, u64)> {
        let mut state = self.0.lock();
        let &(start, object, size) = state.packages.get(&digest)?;
        let fresh =
            start.generation == state.generation && now < start.at.plus(OPEN_PACKAGE_TTL_SECONDS);
        fresh.then_some((object, size))
    }

    /// Call this after any change that may have restricted access to a package.
    pub fn invalidate(&self) {
        self.0.lock().generation += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_ends_with_time_or_with_a_change_since_it_was_asked_for() {
        let (start, object) = (Time::default(), Object { id: 1, digest: Digest::of(b"") });
        let open = OpenPackages::default();
        let is_open = |seconds| open.get(object.digest, start.plus(seconds)).is_some();
        open.insert(open.start_query(start), object, 1);
        assert!(is_open(OPEN_PACKAGE_TTL_SECONDS - 1) && !is_open(OPEN_PACKAGE_TTL_SECONDS));

        let query = open.start_query(start);
        open.invalidate();
        open.insert(query, object, 1);
        assert!(!is_open(0));
    }
}
