//! The registry as an OAuth server.

mod clients;
mod code;
mod connections;
mod device;
mod discovery;
mod support;
