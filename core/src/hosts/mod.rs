//! The agent hosts.

mod folders;
mod id;

pub use folders::{Folders, Namesakes, SHARED_FOLDER};
pub use id::{HostId, UnknownHost};
