//! Value types for names and secrets.

mod names;
mod secret;

pub use names::{SkillRef, handle, new_handle, prose, required};
pub use secret::{HashedSecret, Secret};
