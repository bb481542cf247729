//! Who has fetched each version. A `Permit` counts a fetch in memory, and it is written later.

mod read;
mod write;

pub use self::read::{list, summary};
pub use self::write::write_pending;
