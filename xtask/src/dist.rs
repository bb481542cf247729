//! The files that a release holds.

use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::build::{self, Host, Part};
use crate::platform::Platform;
use crate::setup::{self, NPM, WASM};
use crate::shell::{Run, command, lock, path};

pub const COMPONENT: &str = "skillpin-component";

#[derive(Clone, Copy, ValueEnum)]
pub enum Product {
    /// dist/skillpin-VERSION.tgz, the npm package
    Package,
    /// dist/skillpin.component.wasm
    Component,
    /// The command for each platform, as an archive, an npm package and a wheel
    Command,
    /// dist/skillpin-server
    Server,
}

pub fn products(products: &[Product]) -> Result<()> {
    products_for(products, Platform::value_variants())
}

pub fn products_for(products: &[Product], platforms: &[Platform]) -> Result<()> {
    let _lock = lock("dist")?;
    fs::create_dir_all(path("dist"))?;
    for product in products {
        let file = match product {
            Product::Package => package()?,
            Product::Component => component()?,
            Product::Command => commands(platforms)?,
            Product::Server => server()?,
        };
        println!("{}", path("dist").join(file).display());
    }
    Ok(())
}

/// Writes the TypeScript types of the report, which `embed/js` imports as `#report`.
pub fn report_types() -> Result<()> {
    build::native("build --bin report-schema").run()?;
    let schema = command("target/debug/report-schema")
        .stderr(Stdio::inherit())
        .answer()
        .context("cannot make the report's schema")?;
    fs::write(path("target/bindings/embed/report.schema.json"), schema)?;
    command("node xtask/js/report-types.mjs").run()
}

fn package() -> Result<String> {
    build::parts(&[Part::Embed])?;
    report_types()?;
    let platforms = Platform::value_variants().iter().map(|platform| platform.name());
    command("node xtask/js/package.mjs").arg(env!("CARGO_PKG_VERSION")).args(platforms).run()?;
    command(NPM)
        .args(["pack", "./target/package", "--pack-destination", "dist", "--loglevel", "error"])
        .stderr(Stdio::inherit())
        .answer()
        .context("cannot pack target/package")
}

fn component() -> Result<String> {
    const FILE: &str = "skillpin.component.wasm";
    setup::rust_target(WASM)?;
    // Unlike the other modules it uses no SIMD, which a component host may have turned off.
    let mut cargo = build::wasm(COMPONENT, "", Host::Browser);
    cargo.env("RUSTFLAGS", "-Cembed-bitcode=yes").arg("-Cstrip=symbols").run()?;
    command("cargo build --package xtask-component").run()?;
    command("target/debug/xtask-component")
        .arg(format!("target/{WASM}/wasm/skillpin_component.wasm"))
        .arg(format!("dist/{FILE}"))
        .run()?;
    Ok(FILE.into())
}

fn commands(platforms: &[Platform]) -> Result<String> {
    ensure!(cfg!(unix), "releases of the command are built on Linux or macOS, or in WSL");
    platforms.iter().try_for_each(|platform| platform.dist())?;
    Ok("SHA256SUMS".into())
}

fn server() -> Result<String> {
    let file = format!("skillpin-server{}", std::env::consts::EXE_SUFFIX);
    build::parts(&[Part::Islands, Part::Embed])?;
    command("cargo build --release --package skillpin-server").run()?;
    // A server that is running from the old file keeps it.
    let copy = path("dist").join(&file);
    let _ = fs::remove_file(&copy);
    fs::copy(path("target/release").join(&file), copy)?;
    Ok(file)
}
