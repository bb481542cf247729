//! Where locked skills come from: checking their sources, fetching packages and updating pins.

mod replacement;
pub mod sources;
pub mod update;

pub use replacement::Replacement;
pub use sources::Fetcher;
