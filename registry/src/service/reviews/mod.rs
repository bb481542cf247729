//! Uploads that wait for review: reading them, and deciding on them. `publish` adds them.

mod decide;
mod read;

pub use decide::{approve, reject, withdraw};
pub use read::{changes, file, get, list, package};
