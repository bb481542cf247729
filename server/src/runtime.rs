//! The runtime port: the clock, blocking threads, and a budget for memory.

use std::sync::Arc;
use std::time::Duration;

use skillpin_registry::limits::{KIB, MIB};
use skillpin_registry::ports::{Lease, Runtime, WhenFull, async_trait};
use skillpin_registry::time::Time;
use skillpin_registry::{Error, Result};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::log;

/// The most that requests may hold while they wait. Each check in progress adds up to one package.
const HELD_BYTES: u64 = 256 * MIB;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub struct Native {
    pub stall: Duration,
    memory: Budget,
    /// One for each computation that may run at once.
    processors: Semaphore,
}

impl Native {
    pub fn new(stall: Duration) -> Self {
        Self { stall, memory: Budget::new(HELD_BYTES), processors: Semaphore::new(cores()) }
    }
}

#[async_trait(?Send)]
impl Runtime for Native {
    fn now(&self) -> Time {
        log::now()
    }

    async fn sleep(&self, time: Duration) {
        tokio::time::sleep(time).await;
    }

    async fn reserve(&self, bytes: u64, when_full: WhenFull) -> Result<Box<dyn Lease>> {
        Ok(Box::new(match when_full {
            WhenFull::Refuse => self.memory.take(bytes)?,
            WhenFull::Wait => self.memory.wait_for(bytes, self.stall).await?,
        }))
    }

    async fn run_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        let _processor = self.processors.acquire().await;
        // The registry notices a panic by the missing result.
        let _ = tokio::task::spawn_blocking(work).await;
    }
}

/// A number of bytes that requests share. One permit is one KiB.
pub struct Budget(Arc<Semaphore>);

pub struct Share(OwnedSemaphorePermit);

fn permits(bytes: u64) -> u32 {
    bytes.div_ceil(KIB).try_into().unwrap_or(u32::MAX)
}

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self(Arc::new(Semaphore::new(permits(bytes) as usize)))
    }

    pub fn take(&self, bytes: u64) -> Result<Share> {
        self.0.clone().try_acquire_many_owned(permits(bytes)).map(Share).map_err(|_| Error::Busy)
    }

    async fn wait_for(&self, bytes: u64, limit: Duration) -> Result<Share> {
        let taken = timeout(limit, self.0.clone().acquire_many_owned(permits(bytes))).await;
        taken.ok().and_then(Result::ok).map(Share).ok_or(Error::Busy)
    }
}

impl Lease for Share {
    fn resize(&mut self, bytes: u64) -> Result<()> {
        let (held, wanted) = (self.0.num_permits() as u64, u64::from(permits(bytes)));
        match wanted.checked_sub(held) {
            Some(more) => self.0.merge(Budget(self.0.semaphore().clone()).take(more * KIB)?.0),
            None => drop(self.0.split((held - wanted) as usize)),
        }
        Ok(())
    }
}

/// Runs file or database work on a blocking thread, and waits for it for at most `limit`.
pub async fn blocking<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let joined = timeout(limit, tokio::task::spawn_blocking(work)).await;
    joined.map_err(|_| Error::storage_timeout())?.map_err(|_| Error::internal("a task panicked"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_grows_shrinks_and_is_returned() {
        let budget = Budget::new(10 * KIB);
        let mut share = budget.take(4 * KIB).unwrap();
        assert!(share.resize(10 * KIB + 1).is_err() && share.resize(10 * KIB).is_ok());
        assert!(budget.take(1).is_err());
        share.resize(KIB).unwrap();
        assert!(budget.take(9 * KIB).is_ok() && budget.take(10 * KIB).is_err());
        drop(share);
        assert!(budget.take(10 * KIB).is_ok());
    }
}
