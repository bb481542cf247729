//! Moving an entry to the latest version of its source, and following sets.

mod agents;
mod plan;
mod preview;

pub use plan::{Change, Context, PinUpdate};
pub use preview::Preview;
