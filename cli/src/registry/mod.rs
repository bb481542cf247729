//! Talking to a registry.

mod address;
mod client;
mod login;
mod retry;
mod routes;

pub use address::Address;
pub use client::{Client, Refused};
pub use login::{Choice, Login, Logins, Token};
