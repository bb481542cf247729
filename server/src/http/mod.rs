//! HTTP/1.1, from the socket to the registry and back. TLS is a proxy's job.

mod assets;
mod connections;
mod handler;
mod proxy;
mod rate;
mod request_body;
mod response_body;

pub use connections::serve;
pub use handler::Handler;
