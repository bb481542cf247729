//! What the registry needs from its host.
//!
//! The futures are not `Send`, since a Worker's cannot be. No call may wait for longer than the
//! `stall` setting.

mod blobs;
mod database;
mod http;
pub mod log;
pub mod network;
mod runtime;

pub use self::http::{Body, BodyMeter, Incoming, RequestBody, Upload};
pub use async_trait::async_trait;
pub use blobs::{Blobs, ByteStream, Keys};
pub use database::{Database, DatabaseError, Row, Statement};
pub use log::Log;
pub use network::{Network, NetworkError, Reach};
pub use runtime::{Lease, Runtime, WhenFull};
