//! CI identities: jobs that trade a token from their CI system for a short one of the registry's.

mod exchange;
mod job;
mod manage;

pub use exchange::exchange;
pub use manage::{create, list, remove};
