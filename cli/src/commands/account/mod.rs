//! Commands for signing in, and for managing tokens and sessions.

pub mod join;
pub mod login;
pub mod logout;
pub mod sessions;
pub mod tokens;
pub mod whoami;
