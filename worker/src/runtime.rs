//! workerd's clock and console.

use std::time::Duration;

use skillpin_registry::Result;
use skillpin_registry::ports::log::{Entry, Level};
use skillpin_registry::ports::{self, Log, Runtime, WhenFull, async_trait};
use skillpin_registry::time::Time;

use crate::memory::Lease;
use crate::timer::{Timer, now};

pub struct Isolate {
    pub stall: Duration,
}

#[async_trait(?Send)]
impl Runtime for Isolate {
    fn now(&self) -> Time {
        now()
    }

    async fn sleep(&self, time: Duration) {
        Timer::new(time).await;
    }

    async fn reserve(&self, bytes: u64, when_full: WhenFull) -> Result<Box<dyn ports::Lease>> {
        Ok(Box::new(match when_full {
            WhenFull::Refuse => Lease::take(bytes)?,
            WhenFull::Wait => Lease::wait_for(bytes, self.stall).await?,
        }))
    }
}

pub struct Console;

pub const CONSOLE: &dyn Log = &Console;

impl Log for Console {
    fn write(&self, entry: &Entry<'_>) {
        let line = serde_json::to_string(entry).expect("an entry is plain data");
        match entry.level {
            Level::Error => worker::console_error!("{line}"),
            Level::Warn => worker::console_warn!("{line}"),
            Level::Info => worker::console_log!("{line}"),
        }
    }
}
