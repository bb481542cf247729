//! Limits concurrent uploads. A slow client can hold a slot for a long time, so each account has
//! its own, lower limit.

use parking_lot::Mutex;

use super::Id;
use crate::error::{Error, Result};
use crate::limits::{UPLOAD_SLOTS, UPLOAD_SLOTS_PER_ACCOUNT};

/// The account of each upload in progress.
#[derive(Default)]
pub struct UploadSlots(Mutex<Vec<Option<Id>>>);

/// Frees its slot when it is dropped.
pub struct Slot<'a>(&'a UploadSlots, Option<Id>);

impl UploadSlots {
    pub fn take(&self, account: Option<Id>) -> Result<Slot<'_>> {
        let mut slots = self.0.lock();
        let own = slots.iter().filter(|other| **other == account).count();
        if slots.len() == UPLOAD_SLOTS || own == UPLOAD_SLOTS_PER_ACCOUNT {
            return Err(Error::Busy);
        }
        slots.push(account);
        Ok(Slot(self, account))
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut slots = self.0.0.lock();
        slots.iter().position(|account| *account == self.1).map(|at| slots.swap_remove(at));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_bounded_for_each_account_and_for_all() {
        let slots = &UploadSlots::default();
        let most = |account| std::iter::from_fn(move || slots.take(Some(account)).ok());
        let first: Vec<_> = most(0).collect();
        let others: Vec<_> = (1..100).flat_map(most).collect();
        assert_eq!(first.len(), UPLOAD_SLOTS_PER_ACCOUNT);
        assert_eq!(first.len() + others.len(), UPLOAD_SLOTS);
        drop(first);
        assert!(slots.take(Some(0)).is_ok());
    }
}
