//! Talking to a registry.

mod address;
mod call;
mod client;
mod login;
mod reference;
mod retry;
mod routes;
mod silence;

pub use address::Address;
pub use call::Call;
pub use client::{Client, Refused};
pub use login::{Choice, Logins, Token};
pub use reference::{Reference, Selector, publisher_name};
pub use routes::verified;
