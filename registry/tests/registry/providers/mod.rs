//! Signing in with identity providers.

mod github;
mod groups;
mod sign_in;
mod standing;
pub mod support;
