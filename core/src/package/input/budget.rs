//! Limits the time and memory spent on finding skills.
//!
//! Symlinks and nested skills repeat entries, and each entry is matched against each ignore
//! pattern. Without a limit, a small input could take unbounded time and memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::limits::{IGNORE_STEPS, LISTED_BYTES};
use crate::package::refusal::{Limit, Refusal};

/// An entry's memory overhead, excluding its path.
const ENTRY_BYTES: usize = 128;

/// All skills in an archive share one budget. In other inputs, each skill has its own.
#[derive(Default)]
pub(super) struct Budget {
    listed: AtomicUsize,
    steps: AtomicUsize,
}

impl Budget {
    pub fn list(&self, path_bytes: usize) -> Result<(), Refusal> {
        spend(&self.listed, path_bytes + ENTRY_BYTES, LISTED_BYTES, Limit::Listed)
    }

    /// Fails if either limit has been exceeded.
    pub fn check(&self) -> Result<(), Refusal> {
        spend(&self.listed, 0, LISTED_BYTES, Limit::Listed).and_then(|()| self.compare(0))
    }

    pub fn compare(&self, steps: usize) -> Result<(), Refusal> {
        spend(&self.steps, steps, IGNORE_STEPS, Limit::IgnoreSteps)
    }
}

fn spend(spent: &AtomicUsize, cost: usize, most: usize, limit: Limit) -> Result<(), Refusal> {
    let total = spent.load(Ordering::Relaxed).saturating_add(cost);
    spent.store(total, Ordering::Relaxed);
    if total > most { Err(Refusal::Limit { path: None, limit }) } else { Ok(()) }
}
