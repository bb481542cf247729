//! The Cloudflare host of the Skillpin registry. It implements the registry's ports with D1, R2 and
//! workerd's streams, and keeps the requests that share an isolate within its memory.

#[cfg(target_family = "wasm")]
mod allocator;
mod body;
mod convert;
mod d1;
mod entry;
mod fault;
mod memory;
mod network;
mod r2;
mod runtime;
mod spool;
mod streams;
mod timer;
