//! The `skillpin` command.

mod backup;
mod cache;
mod commands;
mod config;
mod convert;
mod definition;
mod diff;
mod discover;
mod disk;
mod fix;
mod git;
mod input;
mod inspect;
mod lock;
mod outcome;
mod project;
mod registry;
mod report;
mod sources;
mod terminal;
mod tree;
mod update;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::outcome::Outcome;

/// A check is many small allocations on several threads, which glibc is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    Cli::parse().run().unwrap_or_else(|error| Outcome::report(&error)).into()
}
