//! The Skillpin registry, as a Cloudflare Worker.
//!
//! A request goes from `entry` through `http` to a route of `api`, `mcp` or `pages`. Those are thin:
//! they call `service`, which asks `auth` what the caller may do and keeps its data in `storage`.

#[cfg(target_family = "wasm")]
mod allocator;
mod api;
mod auth;
mod entry;
mod error;
mod http;
mod limits;
mod log;
mod mcp;
mod memory;
mod pages;
mod service;
mod settings;
mod storage;
mod streams;
mod time;
mod timer;
