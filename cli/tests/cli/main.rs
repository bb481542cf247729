//! Tests that run the real command. Those that need a registry are in `tests/api/cli-*.spec.mjs`.

#[cfg(unix)]
mod bombs;
mod check;
mod checkout;
mod config;
mod convert;
mod corpus;
mod diff;
mod discover;
mod fix;
mod folders;
mod git;
mod harness;
mod hash;
mod help;
mod hosts;
mod ignored;
#[cfg(unix)]
mod inputs;
mod lock;
mod new;
mod pack;
mod shown;
mod silence;
#[cfg(windows)]
mod windows;
