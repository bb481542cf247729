//! The tests and the linters.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::build::{self, MODULES};
use crate::dist::{self, COMPONENT};
use crate::recent_node;
use crate::setup::{self, PLAYWRIGHT, WASM};
use crate::shell::{Run, command, path};

/// Each has its own globals and its own `#bindings`.
const TYPESCRIPT_PROJECTS: [&str; 5] =
    [".", "worker/js", "web/js", "embed/js", "embed/js/platform/node"];

pub fn test(playwright_arguments: &[String]) -> Result<()> {
    setup::python()?;
    setup::npm_packages()?;
    setup::chromium()?;
    setup::component_hosts()?;
    build::all()?;
    dist::all()?;
    let mut end_to_end = command(PLAYWRIGHT);
    end_to_end.arg("test").args(playwright_arguments);
    if let Some(node) = recent_node::find() {
        end_to_end.env("SKILLPIN_RECENT_NODE", node);
    } else {
        ensure!(std::env::var_os("CI").is_none(), recent_node::MISSING);
        eprintln!(
            "\nSKIPPING the tests that run the real `skills` CLI. {}.\n",
            recent_node::MISSING
        );
    }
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
    dist::report_types()?;
    let mut steps = vec![
        command("cargo fmt --all --check"),
        command("cargo fmt --check --manifest-path fuzz/Cargo.toml"),
        rustfmt_of_rules()?,
        command("cargo run --quiet --package xtask-imports"),
        command(
            "cargo clippy --workspace --all-targets --features skillpin-embed/schema -- -D warnings",
        ),
        command("cargo clippy --manifest-path fuzz/Cargo.toml -- -D warnings"),
        command("node node_modules/prettier/bin/prettier.cjs --check ."),
        command("node node_modules/eslint/bin/eslint.js --max-warnings 0 ."),
    ];
    // One by one, since the worker and the islands turn on opposite features of the same crate.
    let modules = MODULES.iter().map(|module| (module.package, module.features));
    steps.extend(modules.chain([(COMPONENT, "")]).map(|(package, features)| {
        let mut clippy = command("cargo clippy");
        clippy.args(["--package", package, "--features", features]);
        clippy.args(["--all-targets", "--target", WASM, "--", "-D", "warnings"]);
        clippy
    }));
    steps.extend(
        TYPESCRIPT_PROJECTS
            .map(|folder| command(&format!("node node_modules/typescript/bin/tsc -p {folder}"))),
    );
    run_all(steps)
}

/// A macro declares the rules' modules, so `cargo fmt` does not find them.
fn rustfmt_of_rules() -> Result<Command> {
    let mut rustfmt = command("rustfmt --check --edition 2024");
    for set in fs::read_dir(path("core/src/rules"))? {
        let set = set?.path();
        if set.is_dir() {
            for rule in fs::read_dir(set)? {
                rustfmt.args(
                    Some(rule?.path()).filter(|file| file.extension() == Some("rs".as_ref())),
                );
            }
        }
    }
    Ok(rustfmt)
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
