//! Commands for finding skills in a registry, and for managing who has access to them.

pub mod agent;
pub mod audit;
pub mod delete;
pub mod diff;
mod fetches;
pub mod grants;
pub mod info;
pub mod invitations;
pub mod log;
pub mod publisher;
pub mod request;
pub mod requests;
pub mod reviews;
pub mod search;
pub mod settings;
pub mod yank;
