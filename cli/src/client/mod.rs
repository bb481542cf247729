//! The HTTP client for a registry, and what it saves on disk: logins, the cache and backups.

mod address;
pub mod backup;
pub mod cache;
mod call;
mod connection;
mod device;
mod download;
mod http;
mod job;
mod login;
mod proxy;
mod reference;
mod retry;
mod routes;
mod set;
mod tls;
mod token;
mod unresponsive;

pub use address::Address;
pub use call::{Call, fresh_key};
pub use device::PendingLogin;
pub use download::download;
pub use http::{Client, Refused};
pub use login::{Logins, RegistryArg};
pub use reference::{Reference, Selector, publisher_name};
pub use routes::verify_package;
pub use set::{Member, SetReference};
pub use token::Token;
