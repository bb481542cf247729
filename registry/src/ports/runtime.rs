//! The host's clock, processor time and memory.

use std::time::Duration;

use async_trait::async_trait;

use crate::error::{Error, Result};
use crate::time::Time;

/// A reservation of memory, which ends when it is dropped.
pub trait Lease {
    /// Fails with [`Error::Busy`] if the lease cannot grow that far.
    fn resize(&mut self, bytes: u64) -> Result<()>;
}

/// What [`Runtime::reserve`] does when other requests hold too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenFull {
    Refuse,
    /// For at most the `stall` setting.
    Wait,
}

#[async_trait(?Send)]
pub trait Runtime: Send + Sync {
    fn now(&self) -> Time;

    async fn sleep(&self, time: Duration);

    /// Reserves memory for data that a request holds while it waits, or fails with [`Error::Busy`].
    async fn reserve(&self, bytes: u64, when_full: WhenFull) -> Result<Box<dyn Lease>>;

    /// Runs CPU-heavy work to its end. A host that has threads keeps it off those that serve requests.
    async fn run_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }
}

impl dyn Runtime + '_ {
    /// [`Runtime::run_blocking`] for work that has a result.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, result) = futures_channel::oneshot::channel();
        self.run_blocking(Box::new(move || drop(sender.send(work())))).await;
        result.await.map_err(|_| Error::internal("a computation panicked"))?
    }
}
