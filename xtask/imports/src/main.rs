//! Fails if sibling modules import each other in a circle, in any crate of the workspace.
//!
//! `cargo xtask lint` runs it, and so does `cargo run --package xtask-imports`. It is a crate of its
//! own so that the other tasks do not wait for `syn` to build.

mod circles;
mod modules;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::modules::Crate;

/// The parts of `cargo metadata` that locate each crate's root file.
#[derive(Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

impl Package {
    /// `lib.rs`, or `main.rs` if there is no library.
    fn root(&self) -> Option<&PathBuf> {
        let roots = || self.targets.iter().map(|target| &target.src_path);
        ["src/lib.rs", "src/main.rs"].iter().find_map(|name| roots().find(|r| r.ends_with(name)))
    }
}

fn metadata() -> Result<Metadata> {
    let output = Command::new("cargo")
        .args(["metadata", "--no-deps", "--format-version", "1"])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "`cargo metadata` failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn check() -> Result<()> {
    let Metadata { workspace_root, packages } = metadata()?;
    let mut count = 0;
    for root in packages.iter().filter_map(Package::root) {
        for circle in circles::find(&Crate::read(root, &workspace_root)?) {
            eprintln!("{circle}");
            count += 1;
        }
    }
    ensure!(count == 0, "import circles: {count}. Move what both sides need into a lower module");
    Ok(())
}

fn main() -> ExitCode {
    match check() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
