//! The tests and the linters.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::build::{self, MODULES};
use crate::setup::{self, PLAYWRIGHT, WASM};
use crate::shell::{Run, command};

/// Each has its own globals and its own `#bindings`.
const TYPESCRIPT_PROJECTS: [&str; 5] = [".", "worker/js", "web/js", "embed/js", "embed/js/worker"];

pub fn test(playwright_arguments: &[String]) -> Result<()> {
    setup::python()?;
    setup::npm_packages()?;
    setup::chromium()?;
    build::all()?;
    let mut end_to_end = command(PLAYWRIGHT);
    end_to_end.arg("test").args(playwright_arguments);
    if playwright_arguments.is_empty() {
        run_all([command("cargo test --workspace --no-fail-fast"), end_to_end])
    } else {
        end_to_end.run()
    }
}

pub fn lint() -> Result<()> {
    setup::rust_linters()?;
    // TypeScript needs the declarations that come with the bindings.
    build::all()?;
    let mut steps = vec![
        command("cargo fmt --all --check"),
        command("cargo clippy --workspace --all-targets -- -D warnings"),
        command("node node_modules/prettier/bin/prettier.cjs --check ."),
        command("node node_modules/eslint/bin/eslint.js --max-warnings 0 ."),
    ];
    // One by one, since the worker and the islands turn on opposite features of the same crate.
    steps.extend(MODULES.iter().map(|module| {
        let mut clippy = command("cargo clippy");
        clippy.args(["--package", module.package, "--features", module.features]);
        clippy.args(["--target", WASM, "--", "-D", "warnings"]);
        clippy
    }));
    steps.extend(
        TYPESCRIPT_PROJECTS
            .map(|folder| command(&format!("node node_modules/typescript/bin/tsc -p {folder}"))),
    );
    run_all(steps)
}

/// Goes on after a failure, so that one run shows everything that is wrong.
fn run_all(steps: impl IntoIterator<Item = Command>) -> Result<()> {
    let failures: Vec<String> = steps
        .into_iter()
        .filter_map(|mut step| step.run().err())
        .map(|error| format!("{error:#}"))
        .collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n       "));
    Ok(())
}
