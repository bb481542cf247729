//! The fetches that are still to be written. A fetch only counts itself here.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use clru::CLruCache;
use parking_lot::Mutex;
use serde::Serialize;
use skillpin_core::Digest;

use super::Id;
use crate::limits::{FIRST_FETCH_SECONDS, KNOWN_FETCHES, PENDING_FETCHES, REPEATED_FETCH_SECONDS};
use crate::model::SkillRef;
use crate::time::Time;

/// How late a writer may be before another takes its place. A Worker's can vanish with its request.
const LATE_SECONDS: u32 = 5;

/// Who fetched which package, and what the request said about its version.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Fetched {
    pub digest: Digest,
    pub account: Option<Id>,
    pub agent: Option<Id>,
    /// The version in the agent's set.
    pub served: Option<Id>,
    #[serde(flatten)]
    pub asked: Asked,
}

/// With a number it is exact. A skill alone is only the client's word.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Asked {
    pub skill: Option<SkillRef>,
    pub number: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Tally {
    pub count: u64,
    pub first: Time,
    pub last: Time,
}

pub struct PendingFetches(Mutex<State>);

struct State {
    tallies: HashMap<Fetched, Tally>,
    /// Those that have been seen lately, and whose repeats can therefore wait.
    known: CLruCache<Fetched, ()>,
    dropped: u64,
    /// When the tallies should be written, and the time that a writer is waiting for.
    due: Option<Time>,
    awaited: Option<Time>,
}

impl Default for PendingFetches {
    fn default() -> Self {
        let (tallies, known) = (HashMap::new(), CLruCache::new(KNOWN_FETCHES));
        Self(Mutex::new(State { tallies, known, dropped: 0, due: None, awaited: None }))
    }
}

impl PendingFetches {
    pub fn count(&self, fetched: Fetched, now: Time) {
        self.0.lock().add(fetched, Tally { count: 1, first: now, last: now }, now);
    }

    /// Makes the caller the writer, and returns how long to wait before [`Self::take`]. `None` if
    /// nothing is pending, or another writer will come in time.
    pub fn claim(&self, now: Time) -> Option<Duration> {
        let mut state = self.0.lock();
        let due = state.due?;
        if state
            .awaited
            .is_some_and(|awaited| awaited <= due.max(now) && now < awaited.plus(LATE_SECONDS))
        {
            return None;
        }
        state.awaited = Some(due.max(now));
        Some(Duration::from_millis(due.millis_since(now).into()))
    }

    /// Removes the tallies. Also returns how many fetches have found no room.
    pub fn take(&self) -> (Vec<(Fetched, Tally)>, u64) {
        let mut state = self.0.lock();
        (state.due, state.awaited) = (None, None);
        (
            std::mem::take(&mut state.tallies).into_iter().collect(),
            std::mem::take(&mut state.dropped),
        )
    }

    /// Returns tallies that could not be written.
    pub fn put_back(&self, tallies: Vec<(Fetched, Tally)>, now: Time) {
        let mut state = self.0.lock();
        tallies.into_iter().for_each(|(fetched, tally)| state.add(fetched, tally, now));
    }
}

impl State {
    fn add(&mut self, fetched: Fetched, more: Tally, now: Time) {
        // Anonymous requests get only half of the room, so they cannot crowd out anyone's name.
        let room = if fetched.account.is_some() { PENDING_FETCHES } else { PENDING_FETCHES / 2 };
        let is_full = self.tallies.len() >= room;
        match self.tallies.entry(fetched) {
            Entry::Occupied(mut entry) => {
                let Tally { count, first, last } = entry.get_mut();
                (*count, *first, *last) =
                    (*count + more.count, first.min(more.first), last.max(more.last));
            }
            Entry::Vacant(_) if is_full => self.dropped += more.count,
            Entry::Vacant(entry) => {
                let is_known = self.known.put(entry.key().clone(), ()).is_some();
                let due =
                    now.plus(if is_known { REPEATED_FETCH_SECONDS } else { FIRST_FETCH_SECONDS });
                self.due = Some(self.due.map_or(due, |other| other.min(due)));
                entry.insert(more);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fetched(package: usize, account: Option<Id>) -> Fetched {
        let digest = Digest::of(&package.to_le_bytes());
        Fetched { digest, account, agent: None, served: None, asked: Asked::default() }
    }

    #[test]
    fn one_writer_waits_briefly_for_a_first_fetch_and_longer_for_a_repeat() {
        let (pending, start) = (PendingFetches::default(), Time::default());
        let wait = |seconds| pending.claim(start.plus(seconds)).map(|wait| wait.as_secs() as u32);
        assert_eq!(wait(0), None);
        pending.count(fetched(0, None), start);
        assert_eq!([wait(0), wait(0), wait(2)], [Some(FIRST_FETCH_SECONDS), None, None]);
        assert_eq!([wait(60), wait(60)], [Some(0), None], "the first writer has vanished");
        pending.take();

        pending.count(fetched(0, None), start);
        assert_eq!(wait(0), Some(REPEATED_FETCH_SECONDS));
        pending.count(fetched(0, Some(2)), start);
        assert_eq!([wait(0), wait(0)], [Some(FIRST_FETCH_SECONDS), None]);
    }

    #[test]
    fn memory_is_bounded_and_anonymous_requests_leave_room() {
        let pending = PendingFetches::default();
        for account in [None, Some(2)] {
            (0..PENDING_FETCHES)
                .for_each(|it| pending.count(fetched(it, account), Time::default()));
        }
        let (tallies, dropped) = pending.take();
        let named = tallies.iter().filter(|(fetched, _)| fetched.account.is_some()).count();
        let most = PENDING_FETCHES;
        assert_eq!((tallies.len(), named, dropped), (most, most / 2, most as u64));
    }
}
