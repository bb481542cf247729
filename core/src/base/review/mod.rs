//! Text that a reader should be shown, and text that a reader should not be.
//!
//! The rules report it, and front ends use the same definitions when they show a skill's files.

mod credentials;
mod hidden;
mod token_shapes;

pub use credentials::mask_credentials;
pub(crate) use credentials::{Credential, credentials};
pub use hidden::hidden_text;
pub(crate) use hidden::{Hiding, hidden_runs};
