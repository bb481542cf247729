//! Who is asking, and what they may do.

pub mod access;
pub mod agent;
mod caller;
pub mod identify;
pub mod open;
mod permit;
mod secret;

pub use caller::{Caller, Kind, OPERATOR, Power};
pub use permit::{Permit, Permits, StoredFile};
pub use secret::{HashedSecret, Secret};
