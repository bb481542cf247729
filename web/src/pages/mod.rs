//! One function for each page. Call it inside [`crate::Visit::render`].

pub mod account;
pub mod agent;
pub mod approval;
mod audit;
mod catalog;
mod diff;
mod embed;
mod error;
mod grants;
mod invitations;
mod join;
mod provenance;
pub mod publisher;
mod report;
mod requests;
pub mod review;
mod risks;
mod rules;
mod search;
mod sign_in;
pub mod skill;
mod validate;

pub use audit::Events;
pub use catalog::catalog;
pub use embed::embed;
pub use error::error;
pub use join::{invitation, newcomer, sign_up, welcome};
pub use rules::{rule, rules};
pub use sign_in::sign_in;
pub use validate::validate;
