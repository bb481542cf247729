//! `cargo xtask`: builds, serves and tests Skillpin, and installs what that takes.

mod bench;
mod build;
mod check;
mod conformance;
mod deploy;
mod dist;
mod faults;
mod fuzz;
mod platform;
mod programs;
mod serve;
mod setup;
mod shell;
mod wine;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

/// Builds, serves and tests Skillpin. Each command installs what it is missing.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the registry into target/site, and the command and the server into target/debug
    Build {
        /// What to build [default: everything]
        parts: Vec<build::Part>,
    },
    /// Build, and run a registry on 127.0.0.1
    Serve(serve::Options),
    /// Build, and run the tests
    Test {
        /// Also run the linters, beside the end-to-end tests
        #[arg(long, conflicts_with = "playwright")]
        lint: bool,
        /// Run only the end-to-end tests, with these arguments for `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        playwright: Vec<String>,
    },
    /// Run the end-to-end tests that take too long for `test`, and those of the component
    Long {
        /// Arguments for `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        playwright: Vec<String>,
    },
    /// Install each package as users do, and deploy to a mock of Cloudflare
    Packaging {
        /// Arguments for `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        playwright: Vec<String>,
    },
    /// Run the validator, its form and signing in, in Firefox and WebKit
    Browsers {
        /// Arguments for `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        playwright: Vec<String>,
    },
    /// Run the command's tests on its Windows build, under Wine
    Wine {
        /// Arguments for the tests, such as a part of a name
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        filter: Vec<String>,
    },
    /// Check formatting, lints, import circles and types, in Rust and in JavaScript
    Lint,
    /// Compare the host models with the real hosts, on generated skills
    Conformance(conformance::Options),
    /// Put a registry through kills and load, for longer than the tests do
    Faults {
        /// What to run [default: both]
        trials: Vec<faults::Trial>,
    },
    /// Build, and put the registry on Cloudflare: bucket, database, migrations, Worker and secret
    Deploy(deploy::Options),
    /// Write the npm package, the WebAssembly component, the command or the server into dist
    Dist {
        /// What to write
        #[arg(default_values = ["package", "component", "command"])]
        products: Vec<dist::Product>,
        /// What to build the command for [default: every platform]
        #[arg(long = "platform", value_name = "PLATFORM", value_delimiter = ',')]
        platforms: Vec<platform::Platform>,
    },
    /// Measure speed and size, each beside a peer
    Bench {
        /// What to measure [default: everything]
        suites: Vec<bench::Suite>,
    },
    /// Fuzz the readers, the host models and the fixes
    Fuzz {
        /// What to fuzz [default: one after another]
        targets: Vec<fuzz::Target>,
        /// How long each one runs
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Build { parts } => build::parts(or_all(&parts)),
        Task::Serve(options) => serve::run(&options),
        Task::Test { lint, playwright } => check::test(lint, &playwright),
        Task::Long { playwright } => check::long(&playwright),
        Task::Packaging { playwright } => check::packaging(&playwright),
        Task::Browsers { playwright } => check::browsers(&playwright),
        Task::Wine { filter } => wine::test(&filter),
        Task::Lint => check::lint(),
        Task::Conformance(options) => conformance::run(&options),
        Task::Dist { products, platforms } => dist::products_for(&products, or_all(&platforms)),
        Task::Fuzz { targets, seconds } => fuzz::run(or_all(&targets), seconds),
        Task::Bench { suites } => bench::run(or_all(&suites)),
        Task::Faults { trials } => faults::run(or_all(&trials)),
        Task::Deploy(options) => deploy::run(options),
    }
}

fn or_all<T: ValueEnum>(chosen: &[T]) -> &[T] {
    if chosen.is_empty() { T::value_variants() } else { chosen }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
