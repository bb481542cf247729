//! Rust to wasm, wasm to bindings, bindings to the bundles in `target/site`, and the native programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::{self, WASM};
use crate::shell::{Run, command, lock, path, together};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// The registry's Worker
    Worker,
    /// The store's islands, style sheet and static files
    Islands,
    /// The <skill-validator> element
    Embed,
    /// The `skillpin` command
    Cli,
    /// `skillpin-server`, with the islands and the element that it contains
    Server,
}

/// What Cloudflare serves.
pub const SITE: [Part; 3] = [Part::Worker, Part::Islands, Part::Embed];

/// A crate that becomes a wasm module with JavaScript around it.
struct Module {
    /// Its folder in `target/bindings`, and its name in `xtask/js/bundle.mjs`.
    name: &'static str,
    package: &'static str,
    features: &'static str,
    /// What its bindings' files are called.
    stem: &'static str,
    host: Host,
}

#[derive(Clone, Copy)]
pub enum Host {
    Workerd,
    /// Also any other host that downloads the module, where size matters.
    Browser,
}

const WORKER: Module = Module {
    name: "worker",
    package: "skillpin-worker",
    features: "",
    stem: "skillpin_worker",
    host: Host::Workerd,
};
const ISLANDS: Module = Module {
    name: "islands",
    package: "skillpin-web",
    features: "hydrate",
    stem: "islands",
    host: Host::Browser,
};
const EMBED: Module = Module {
    name: "embed",
    package: "skillpin-embed",
    features: "",
    stem: "skillpin",
    host: Host::Browser,
};

pub fn parts(parts: &[Part]) -> Result<()> {
    let has = |part| parts.contains(&part);
    let modules = [
        (has(Part::Worker), WORKER),
        (has(Part::Islands) || has(Part::Server), ISLANDS),
        (has(Part::Embed) || has(Part::Server), EMBED),
    ];
    let modules: Vec<_> = modules.iter().filter(|(wanted, _)| *wanted).map(|it| &it.1).collect();
    setup::rust_target(WASM)?;
    together(setup::npm_packages, || modules.iter().try_for_each(|module| module.compile()))?;
    modules.iter().try_for_each(|module| module.bundle())?;
    if has(Part::Cli) {
        native("build --bin skillpin").run()?;
    }
    if has(Part::Server) {
        native("build --bin skillpin-server").run()?;
    }
    Ok(())
}

/// A cargo command for this machine. Selecting the whole workspace gives every such command the same
/// features, so they share one build. xtask is left out, since it is running. So are the component
/// and its tool, which are slow to build and have no native tests.
pub fn native(arguments: &str) -> Command {
    let left_out = "--exclude xtask --exclude xtask-component --exclude skillpin-component";
    command(&format!("cargo {arguments} --workspace {left_out} --features skillpin-embed/schema"))
}

/// Compiles a crate to `target/wasm32-unknown-unknown/wasm`. A crate that is also an rlib is linked
/// without LTO, so the crate type is given only here.
pub fn wasm(package: &str, features: &str, host: Host) -> Command {
    let mut cargo = command("cargo rustc --lib --crate-type cdylib --profile wasm");
    cargo.args(["--package", package, "--features", features, "--target", WASM]);
    // With SIMD, memchr searches whole files several times faster. The bitcode is for LTO.
    cargo.env("RUSTFLAGS", "-Ctarget-feature=+simd128 -Cembed-bitcode=yes");
    match host {
        Host::Browser => _ = cargo.args(["--", "-Clto=fat"]),
        // The Worker's size matters little, so our own crates favour speed and quick rebuilds.
        Host::Workerd => {
            for name in ["api", "core", "log", "registry", "web", "worker"] {
                // A fetch spends its time in these two.
                let level = if matches!(name, "registry" | "worker") { "2" } else { r#""s""# };
                for setting in
                    [&format!("opt-level={level}"), "codegen-units=16", "incremental=true"]
                {
                    cargo.arg(format!("--config=profile.wasm.package.skillpin-{name}.{setting}"));
                }
            }
            // Hostile uploads spend their time in these.
            for name in ["gix-glob", "rawzip", "saphyr-parser", "tar"] {
                cargo.arg(format!("--config=profile.wasm.package.{name}.opt-level=3"));
            }
        }
    }
    cargo
}

impl Module {
    fn compile(&self) -> Result<()> {
        wasm(self.package, self.features, self.host).run()
    }

    fn bundle(&self) -> Result<()> {
        let _lock = lock(self.name)?;
        self.bind().with_context(|| format!("cannot generate the bindings of {}", self.package))?;
        command("node xtask/js/bundle.mjs").arg(self.name).run()
    }

    /// Writes the bindings, unless neither the wasm nor xtask has changed since they were written.
    fn bind(&self) -> Result<()> {
        let file = self.package.replace('-', "_");
        let wasm = path(&format!("target/{WASM}/wasm/{file}.wasm"));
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
                // The library passes its wasm's URL itself, and bundlers would fail on the default one.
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
