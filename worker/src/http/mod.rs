//! Requests, replies and routes.

mod body;
mod coding;
mod cookie;
mod cx;
mod dispatch;
mod download;
mod policy;
mod replay;
mod reply;
mod route;
mod shape;

pub use cx::Cx;
pub use dispatch::answer;
pub use download::Download;
pub use reply::Reply;
pub use route::Route;
pub use shape::{Created, Json, Operation, Query};
