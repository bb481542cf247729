//! The tests and the linters.

use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::build::{self, SITE, native};
use crate::dist::{self, COMPONENT, Product};
use crate::programs;
use crate::setup::{self, PLAYWRIGHT, WASM};
use crate::shell::{Run, command, path, together};

/// Each has its own globals and its own `#bindings`.
const TYPESCRIPT_PROJECTS: [&str; 5] =
    [".", "worker/js", "web/js", "embed/js", "embed/js/platform/node"];

/// The end-to-end tests that are too slow for every run: those with this tag in their titles, and on
/// workerd two levels of the access table. The server runs all three.
const LONG: &str = "@long|workerd.*where the skill is (open|listed)";

pub fn test(with_lint: bool, playwright_arguments: &[String]) -> Result<()> {
    let mut end_to_end = prepare("build --bins --tests")?;
    end_to_end.args(["--grep-invert", LONG]).args(playwright_arguments);
    if !playwright_arguments.is_empty() {
        return end_to_end.run();
    }
    let mut rust = native("test --no-fail-fast");
    if env::var_os("SKILLPIN_CORPUS").is_some() {
        // The one other ignored test is part of `cargo xtask conformance`.
        rust.args(["--", "--include-ignored", "--skip", "freshly_generated_cases"]);
    }
    if !with_lint {
        return run_all([rust, end_to_end]);
    }
    setup::rust_linters()?;
    // Clippy locks the build folder, so the Rust tests cannot run beside it.
    let rust = rust.run();
    together(linters, || end_to_end.run()).and(rust)
}

/// The sweeps, the trials at scale, and the component, which needs a build of its own.
pub fn long(playwright_arguments: &[String]) -> Result<()> {
    let mut end_to_end = prepare("build --bins")?;
    together(setup::component_hosts, || dist::products(&[Product::Component]))?;
    end_to_end.env("SKILLPIN_GH", programs::gh()?);
    end_to_end.args(["--grep", LONG]).args(playwright_arguments).run()
}

/// Installs and builds what the end-to-end tests need, and returns the command that runs them.
fn prepare(native_build: &str) -> Result<Command> {
    let mut end_to_end = command(PLAYWRIGHT);
    end_to_end.args(["test", "--project=workerd", "--project=server", "--project=site"]);
    let install = || {
        setup::python()?;
        setup::npm_packages()?;
        setup::chromium()?;
        for (variable, found) in programs::for_tests() {
            match found {
                Ok(program) => _ = end_to_end.env(variable, program),
                Err(error) if env::var_os("CI").is_some() => return Err(error),
                Err(error) => eprintln!("\nSKIPPING some tests. {error}.\n"),
            }
        }
        Ok(())
    };
    together(install, || {
        build::parts(&SITE)?;
        native(native_build).run()?;
        dist::products(&[Product::Package])
    })?;
    Ok(end_to_end)
}

/// The products as their users install them, which takes minutes.
pub fn packaging(playwright_arguments: &[String]) -> Result<()> {
    build::parts(&[&SITE[..], &[build::Part::Cli, build::Part::Server]].concat())?;
    setup::chromium()?;
    setup::pip_install("tests/packaging/requirements.txt", "target/packaging")?;
    let mut end_to_end = command(PLAYWRIGHT);
    for (variable, found) in programs::for_packaging() {
        end_to_end.env(variable, found?);
    }
    dist::products(&[Product::Package, Product::Command])?;
    end_to_end.args(["test", "--project=packaging"]).args(playwright_arguments).run()
}

/// The site in the browsers that the other tests do not use.
pub fn browsers(playwright_arguments: &[String]) -> Result<()> {
    build::parts(&[build::Part::Server])?;
    setup::python()?;
    setup::python_gtk()?;
    // Both browsers have background services, so they get loopback and no other network.
    let mut end_to_end = command("unshare --map-root-user --net sh -c");
    end_to_end.arg(format!("ip link set lo up && {PLAYWRIGHT} \"$@\"")).arg("sh");
    for (variable, found) in programs::for_browsers() {
        end_to_end.env(variable, found?);
    }
    end_to_end.args(["test", "--project=engines", "--workers=1"]).args(playwright_arguments).run()
}

pub fn lint() -> Result<()> {
    setup::rust_linters()?;
    // TypeScript needs the declarations that come with the bindings.
    build::parts(&SITE)?;
    dist::report_types()?;
    native("build --bin xtask-imports").run()?;
    linters()
}

/// A linter gives way to any tests that run beside it.
fn linter(line: &str) -> Command {
    command(&format!("{}{line}", if cfg!(unix) { "nice " } else { "" }))
}

fn linters() -> Result<()> {
    let mut clippy = linter("cargo clippy --workspace --all-targets");
    // Clippy links nothing, so libFuzzer's C++ need not be compiled.
    clippy.args(["--exclude", COMPONENT]).env("CUSTOM_LIBFUZZER_PATH", path("libfuzzer.a"));
    clippy.args(["--features", "skillpin-embed/schema,skillpin-fuzz/targets"]);
    // One run covers the Worker's pages and the islands, since both features of `web` can be on.
    let mut clippy_wasm = linter("cargo clippy --all-targets --features skillpin-web/hydrate");
    for name in ["skillpin-worker", "skillpin-web", "skillpin-embed", COMPONENT] {
        clippy_wasm.args(["--package", name]);
    }
    clippy_wasm.args(["--target", WASM]);
    for clippy in [&mut clippy, &mut clippy_wasm] {
        clippy.args(["--", "-D", "warnings"]);
    }
    let rust = [
        command("cargo fmt --all --check"),
        rustfmt_of_rules()?,
        command("target/debug/xtask-imports"),
        clippy,
        clippy_wasm,
    ];
    let scripts = [
        linter("node node_modules/prettier/bin/prettier.cjs --check ."),
        linter("node node_modules/eslint/bin/eslint.js --max-warnings 0 ."),
    ];
    let types = TYPESCRIPT_PROJECTS
        .map(|folder| linter(&format!("node node_modules/typescript/bin/tsc -p {folder}")));
    together(|| run_all(scripts.into_iter().chain(types)), || run_all(rust))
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
