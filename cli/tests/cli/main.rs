//! Tests that run the real command. Those that need a registry are in `tests/api/cli-*.spec.mjs`.

mod bombs;
mod check;
mod config;
mod convert;
mod corpus;
mod discover;
mod fix;
mod folders;
mod git;
mod harness;
mod hash;
mod help;
mod hosts;
mod ignored;
mod inputs;
mod lock;
mod new;
mod pack;
mod shown;
mod silence;
