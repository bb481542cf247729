//! The files that a release holds.

use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::build::{self, Host, Part};
use crate::setup::{self, NPM, WASM};
use crate::shell::{Run, command, lock, path};

pub const COMPONENT: &str = "skillpin-component";

#[derive(Clone, Copy, ValueEnum)]
pub enum Product {
    /// dist/skillpin-VERSION.tgz, the npm package
    Package,
    /// dist/skillpin.component.wasm
    Component,
    /// dist/skillpin-server
    Server,
}

pub fn products(products: &[Product]) -> Result<()> {
    let _lock = lock("dist")?;
    fs::create_dir_all(path("dist"))?;
    for product in products {
        let file = match product {
            Product::Package => package()?,
            Product::Component => component()?,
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
    command("node xtask/js/package.mjs").arg(env!("CARGO_PKG_VERSION")).run()?;
    command(NPM)
        .args(["pack", "./target/package", "--pack-destination", "dist", "--loglevel", "error"])
        .stderr(Stdio::inherit())
        .answer()
        .context("cannot pack target/package")
}

fn component() -> Result<String> {
    const FILE: &str = "skillpin.component.wasm";
    setup::wasm_target()?;
    // Unlike the other modules it uses no SIMD, which a component host may have turned off.
    let mut cargo = build::wasm(COMPONENT, "", Host::Browser);
    cargo.env("RUSTFLAGS", "-Cembed-bitcode=yes").arg("-Cstrip=symbols").run()?;
    build::native("build --bin xtask-component").run()?;
    command("target/debug/xtask-component")
        .arg(format!("target/{WASM}/wasm/skillpin_component.wasm"))
        .arg(format!("dist/{FILE}"))
        .run()?;
    Ok(FILE.into())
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
