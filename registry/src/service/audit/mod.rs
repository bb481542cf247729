//! The audit log. Each event is written in the same transaction as the change that it records.

mod event;
mod read;
mod retention;

pub(super) use self::event::{Event, event, queueing};
pub use self::read::{Log, export, list};
pub(super) use self::retention::expire;
