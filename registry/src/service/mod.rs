//! The registry's logic, shared by the API and the pages. Each service does its own access checks.

pub mod accounts;
pub mod admin;
pub mod agents;
pub mod audit;
pub mod catalog;
mod credentials;
pub mod diff;
pub mod grants;
pub mod invitations;
pub mod join;
mod lineage;
pub mod members;
pub mod offers;
mod paging;
pub mod publish;
pub mod publishers;
pub mod rate;
pub mod registry;
pub mod requests;
pub mod sessions;
pub mod skills;
pub mod tarball;
pub mod tokens;
pub mod upkeep;
pub mod versions;
pub mod viewer;
mod words;
