//! Authentication and authorisation.

pub mod access;
pub mod agent;
mod caller;
pub mod connection;
mod context;
mod identify;
mod permit;
mod standing;

pub use caller::{Caller, Kind, OPERATOR, Permission};
pub use context::{Client, Cx};
pub use permit::{Permit, Permits, StoredFile};
pub use standing::Standing;
