//! Rebuilds the server when the site's files change, since they are compiled into it.

use std::path::Path;

const SITE: &str = "../target/site/assets";
/// One file of each part of the site.
const PARTS: [&str; 2] = ["assets/site.css", "embed/v1/skill-validator.js"];

fn main() -> std::io::Result<()> {
    std::fs::create_dir_all(SITE)?;
    println!("cargo::rerun-if-changed={SITE}");
    if !PARTS.iter().all(|file| Path::new(SITE).join(file).exists()) {
        // A debug build goes ahead, so that clippy and unit tests work in a fresh clone.
        let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
        let level = if is_release { "error" } else { "warning" };
        println!(
            "cargo::{level}=the site's files are not built yet: run `cargo xtask dist server`"
        );
    }
    Ok(())
}
