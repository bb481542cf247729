//! Detects hidden text and credentials.
//!
//! The rules report both, and front ends use the same detection when they display a skill's files.

mod credentials;
mod hidden;
mod token_shapes;

pub use credentials::mask_credentials;
pub(crate) use credentials::{Credential, credentials};
pub use hidden::hidden_text;
pub(crate) use hidden::{Hiding, hidden_runs};
