//! Commands for a project's installed skills and its lock.

pub mod add;
pub mod cache;
pub mod install;
pub mod list;
pub mod prompt;
pub mod remove;
pub mod show;
pub mod status;
pub mod update;
pub mod verify;
