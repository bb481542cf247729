//! The agent hosts.

mod id;

pub use id::{HostId, UnknownHost};
