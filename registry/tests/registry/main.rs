//! The registry's behaviour, tested in process. Each test has a registry of its own, on SQLite and
//! a blob store in memory. Start with `support/app.rs` and `support/client.rs` to write one.

#[macro_use]
mod support;

mod agents;
mod audit;
mod bodies;
mod browsing;
mod capabilities;
mod catalog;
mod changes;
mod ci;
mod credentials;
mod faults;
mod fetches;
mod leaks;
mod log;
mod oauth;
mod operation;
mod origins;
mod packages;
mod people;
mod provenance;
mod providers;
mod publish;
mod races;
mod replays;
mod restrictions;
mod reviews;
mod search;
mod sets;
mod sharing;
mod truth;
mod versions;
mod visibility;
mod webhooks;
