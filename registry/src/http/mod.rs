//! Requests, replies and route definitions.

mod coding;
mod cookie;
mod download;
pub mod idempotency;
pub mod policy;
mod reply;
mod request;
mod route;
mod shape;
mod typed;

pub use coding::accepts_gzip;
pub use download::Download;
pub use policy::error_response;
pub use reply::Reply;
pub use request::Request;
pub use route::{Route, RouteName};
pub use shape::{Created, Form, Json, Operation, Query};
