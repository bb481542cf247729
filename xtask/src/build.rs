//! Rust to wasm, wasm to bindings, and bindings to the bundles in `target/site`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::{self, WASM};
use crate::shell::{Run, command, lock, path};

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// The registry's Worker
    Worker,
    /// The store's islands, style sheet and static files
    Islands,
    /// The <skill-validator> element
    Embed,
    /// The `skillpin` command
    Cli,
}

/// A crate that becomes a wasm module with JavaScript around it.
pub struct Module {
    /// Its folder in `target/bindings`, and its name in `xtask/js/bundle.mjs`.
    name: &'static str,
    pub package: &'static str,
    pub features: &'static str,
    profile: &'static str,
    /// What its bindings' files are called.
    stem: &'static str,
    host: Host,
}

enum Host {
    Workerd,
    Browser,
}

const WORKER: Module = Module {
    name: "worker",
    package: "skillpin-worker",
    features: "",
    profile: "edge",
    stem: "skillpin_worker",
    host: Host::Workerd,
};
const ISLANDS: Module = Module {
    name: "islands",
    package: "skillpin-web",
    features: "hydrate",
    profile: "browser",
    stem: "islands",
    host: Host::Browser,
};
const EMBED: Module = Module {
    name: "embed",
    package: "skillpin-embed",
    features: "",
    profile: "browser",
    stem: "skillpin",
    host: Host::Browser,
};
pub const MODULES: [Module; 3] = [WORKER, ISLANDS, EMBED];

pub fn all() -> Result<()> {
    parts(Part::value_variants())
}

pub fn parts(parts: &[Part]) -> Result<()> {
    setup::wasm_target()?;
    setup::npm_packages()?;
    parts.iter().try_for_each(|part| match part {
        Part::Worker => WORKER.build(),
        Part::Islands => ISLANDS.build(),
        Part::Embed => EMBED.build(),
        Part::Cli => command("cargo build --package skillpin").run(),
    })
}

/// A crate that is also an rlib is linked without LTO, so the crate type is given only here.
pub fn cdylib(package: &str, profile: &str) -> Command {
    let mut cargo = command("cargo rustc --lib --crate-type cdylib");
    cargo.args(["--package", package, "--target", WASM, "--profile", profile]);
    cargo
}

impl Module {
    fn build(&self) -> Result<()> {
        let _lock = lock(self.name)?;
        let mut cargo = cdylib(self.package, self.profile);
        if self.name == EMBED.name {
            // The rules search whole files with memchr, which is several times faster so.
            cargo.args([
                "--config",
                &format!("target.{WASM}.rustflags='-Ctarget-feature=+simd128'"),
            ]);
        }
        cargo.args(["--features", self.features]).run()?;
        self.bind().with_context(|| format!("cannot generate the bindings of {}", self.package))?;
        command("node xtask/js/bundle.mjs").arg(self.name).run()
    }

    /// Writes the bindings, unless this xtask has already made them from this wasm.
    fn bind(&self) -> Result<()> {
        let file = self.package.replace('-', "_");
        let wasm = path(&format!("target/{WASM}/{}/{file}.wasm", self.profile));
        let out = path("target/bindings").join(self.name);
        let stamp = out.join(".made-from");
        let modified = |file: &Path| fs::metadata(file)?.modified();
        let inputs = format!("{:?}", (modified(&wasm)?, modified(&std::env::current_exe()?)?));
        if fs::read_to_string(&stamp).is_ok_and(|made_from| made_from == inputs) {
            return Ok(());
        }

        let mut bindgen = Bindgen::new();
        bindgen.input_path(&wasm).out_name(self.stem).typescript(true);
        match self.host {
            Host::Workerd => {
                bindgen.module(true)?.reset_state_function(true).force_enable_abort_handler(true)
            }
            Host::Browser => bindgen
                .web(true)?
                // The library says where its wasm is, and a bundler must not look for another.
                .omit_default_module_path(self.name == EMBED.name)
                .remove_name_section(true)
                .remove_producers_section(true),
        };
        bindgen.generate(&out)?;

        // workerd gives a compiled module for a plain import, and esbuild reads no other kind.
        let glue = out.join(self.stem).with_extension("js");
        fs::write(&glue, fs::read_to_string(&glue)?.replace("import source ", "import "))?;
        Ok(fs::write(stamp, inputs)?)
    }
}
