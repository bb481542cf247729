//! The `skillpin` command.

mod commands;
mod config;
mod convert;
mod diff;
mod disk;
mod fix;
mod input;
mod outcome;
mod registry;
mod report;
mod terminal;
mod tree;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::outcome::Outcome;

fn main() -> ExitCode {
    Cli::parse().run().unwrap_or_else(|error| Outcome::report(&error)).into()
}
