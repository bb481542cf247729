//! The Skillpin registry, independent of where it runs.
//!
//! A host implements the traits in [`ports`], builds a [`Registry`] from them, passes each request
//! to [`answer`], runs what [`background_work`] gives it, and calls [`upkeep`] every hour. If it can,
//! it calls [`record_fetches`] before it stops.
//!
//! Each module uses only those before it: `ports`, `model`, `storage`, `auth`, `service`, `http`,
//! `routes`. A route is thin. It calls `service`, which asks `auth` what the caller may do.

mod auth;
mod error;
mod http;
pub mod limits;
mod model;
mod outgoing;
pub mod ports;
mod routes;
mod service;
mod settings;
#[cfg(not(target_family = "wasm"))]
pub mod sqlite;
mod state;
mod storage;
pub mod time;

pub use self::http::{RouteName, accepts_gzip, error_response};
pub use error::{Error, Result};
pub use routes::answer;
pub use service::background::background_work;
pub use service::fetches::write_pending as record_fetches;
pub use service::rate::client_network;
pub use service::upkeep::run as upkeep;
pub use settings::Settings;
pub use state::{Ports, Registry};
pub use storage::gzip;
