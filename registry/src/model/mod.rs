//! Value types for names and secrets.

mod entitled;
mod names;
mod seal;
mod secret;
mod signing;

pub use entitled::Entitled;
pub use names::{AgentRef, SkillRef, checked_text, handle, new_handle, required, tag};
pub use seal::Seal;
pub use secret::{HashedSecret, Secret};
pub use signing::SigningKey;
