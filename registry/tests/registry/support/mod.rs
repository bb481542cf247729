//! A host for the registry that runs on the test's own thread, and a client for it.

#[macro_use]
mod json;

mod app;
mod client;
mod faults;
pub mod issuer;
mod machines;
pub mod network;
mod ports;
mod reply;
mod skills;
mod storage;

use std::sync::atomic::{AtomicU32, Ordering};

pub use app::App;
pub use client::{Call, Client, ORIGIN, together};
pub use faults::{Fault, When};
pub use json::{Json, is_like};
pub use reply::Reply;
pub use serde_json::{Value, json};
pub use skillpin_registry::time::{DAY, HOUR, MINUTE};
pub use skills::*;

pub const MIB: usize = 1 << 20;

/// A name that no earlier call has given.
pub fn unique(stem: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("{stem}-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

pub fn statuses(replies: &[Reply]) -> Vec<u16> {
    replies.iter().map(|reply| reply.status).collect()
}

pub fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).unwrap()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

#[track_caller]
pub fn assert_regex(text: &str, pattern: &str) {
    assert!(regex(pattern).is_match(text), "/{pattern}/ does not match:\n{text}");
}
