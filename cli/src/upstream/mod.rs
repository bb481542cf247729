//! Where skills come from: their addresses and sources, fetching packages and updating pins.

mod address;
pub mod needs;
mod replacement;
mod sets;
pub mod sources;
pub mod update;

pub use address::{Address, FilesAddress};
pub use replacement::Replacement;
pub use sets::{Newcomer, Sets};
pub use sources::Fetcher;
