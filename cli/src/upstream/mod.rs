//! Where skills come from: their addresses and sources, fetching packages, checking a registry's
//! log, and updating pins.

mod address;
pub mod log;
pub mod needs;
mod replacement;
mod sets;
pub mod sources;
pub mod update;

pub use address::{Address, FilesAddress};
pub use replacement::Replacement;
pub use sets::{Newcomer, Sets};
pub use sources::Fetcher;
