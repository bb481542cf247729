//! The `skillpin` command.
//!
//! Each module imports only from those before it: [`system`], [`skill`], [`client`], [`project`],
//! [`upstream`], [`commands`].

mod client;
mod commands;
mod project;
mod skill;
mod system;
mod upstream;

use std::process::ExitCode;

use crate::commands::Cli;
use crate::system::exit::ExitStatus;

/// Checking makes many small allocations on several threads, where glibc's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    Cli::from_arguments().run().unwrap_or_else(|error| ExitStatus::report(&error)).into()
}
