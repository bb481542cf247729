//! The runtime port: the clock, blocking threads, and a budget for memory.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use skillpin_registry::limits::MIB;
use skillpin_registry::ports::{Lease, Runtime, WhenFull, async_trait};
use skillpin_registry::time::Time;
use skillpin_registry::{Error, Result};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::log;

/// The most that requests may hold while they wait. Each check in progress adds up to one package.
const HELD_BYTES: u64 = 256 * MIB;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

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

/// The bytes that are still free. It has no queue, so a small request never waits behind a large one.
#[derive(Clone)]
pub struct Budget(Arc<AtomicU64>);

/// A part of a budget, which is returned when it is dropped.
pub struct Share {
    budget: Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self(Arc::new(bytes.into()))
    }

    pub fn take(&self, bytes: u64) -> Result<Share> {
        let mut share = Share { budget: self.clone(), bytes: 0 };
        share.resize(bytes).map(|()| share)
    }

    async fn wait_for(&self, bytes: u64, limit: Duration) -> Result<Share> {
        let deadline = Instant::now() + limit;
        loop {
            match self.take(bytes) {
                Err(_) if Instant::now() < deadline => tokio::time::sleep(POLL_INTERVAL).await,
                result => return result,
            }
        }
    }
}

impl Lease for Share {
    fn resize(&mut self, bytes: u64) -> Result<()> {
        let left = |free: u64| (free + self.bytes).checked_sub(bytes);
        self.budget.0.fetch_update(Relaxed, Relaxed, left).map_err(|_| Error::Busy)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.budget.0.fetch_add(self.bytes, Relaxed);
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

/// As [`blocking`], for work on files. Any error is a failure of storage.
pub async fn on_disk<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> std::io::Result<T> + Send + 'static,
) -> Result<T> {
    blocking(limit, work).await?.map_err(Error::storage_down)
}

#[cfg(test)]
mod tests {
    use skillpin_registry::limits::KIB;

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
