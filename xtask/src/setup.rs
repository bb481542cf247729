//! Installs what a fresh machine lacks. Each step does nothing when its tool is there.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, lock, path};

pub const WASM: &str = "wasm32-unknown-unknown";

const OLDEST_NODE: u32 = 20;
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
pub const PLAYWRIGHT: &str = "node node_modules/@playwright/test/cli.js";

pub fn rust_target(target: &str) -> Result<()> {
    let _lock = lock("rustup")?;
    let libraries = command("rustc --print target-libdir --target").arg(target).answer();
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    command("rustup target add")
        .arg(target)
        .run()
        .with_context(|| format!("Rust's target {target} is missing"))
}

pub fn rust_linters() -> Result<()> {
    let _lock = lock("rustup")?;
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if command("cargo").args([subcommand, "--version"]).answer().is_none() {
            command("rustup component add").arg(component).run()?;
        }
    }
    Ok(())
}

pub fn npm_packages() -> Result<()> {
    let version = command("node --print process.versions.node").answer();
    let version = version.with_context(|| format!("install Node.js {OLDEST_NODE} or later"))?;
    let major = version.split('.').next().and_then(|major| major.parse().ok());
    ensure!(major >= Some(OLDEST_NODE), "Node.js is {version}: install {OLDEST_NODE} or later");
    npm_install(&path(""))
}

/// What the component's examples are run with. Serving needs neither.
pub fn component_hosts() -> Result<()> {
    npm_install(&path("wit/examples/javascript"))?;
    pip_install("wit/examples/python/requirements.txt", "target/python")
}

/// The other checkers that the benchmarks run.
pub fn peers() -> Result<()> {
    python()?;
    let has_time = || command("time --version").answer().is_some();
    ensure!(has_time() || apt_install("time"), "the benchmarks need GNU time on PATH as `time`");
    pip_install("tests/bench/requirements.txt", "target/bench-peers")
}

pub fn wrk() -> Result<()> {
    // It has no call that succeeds without a server.
    let found = command("wrk --version").output().is_ok();
    ensure!(found || apt_install("wrk"), "the registry's benchmarks need `wrk` on PATH");
    Ok(())
}

pub fn pip_install(requirements: &str, folder: &str) -> Result<()> {
    let _lock = lock("pip")?;
    let (wanted, stamp) = (fs::read(path(requirements))?, path(folder).join(".installed"));
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    let has_pip = command("python3 -m pip --version").answer().is_some();
    ensure!(has_pip || apt_install("python3-pip"), "this needs Python's pip: install it");
    command("python3 -m pip install --quiet --disable-pip-version-check --upgrade")
        // The folder stands alone, so what else the machine has installed cannot conflict with it.
        .arg("--no-warn-conflicts")
        .args(["--target", folder, "--requirement", requirements])
        .env("PIP_ROOT_USER_ACTION", "ignore")
        .run()?;
    Ok(fs::write(stamp, wanted)?)
}

fn npm_install(project: &Path) -> Result<()> {
    let _lock = lock("npm")?;
    let wanted =
        fs::read(project.join("package-lock.json")).context("cannot read package-lock.json")?;
    let stamp = project.join("node_modules/.installed-lock.json");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    eprintln!("Installing npm packages");
    // Unlike `npm ci`, this does not empty node_modules under a registry that is running from it.
    command(NPM)
        .args(["install", "--no-save", "--include=dev", "--no-audit", "--no-fund"])
        .args(["--loglevel", "error"])
        .current_dir(project)
        .run()?;
    Ok(fs::write(stamp, wanted)?)
}

pub fn python() -> Result<()> {
    let found = command("python3 --version").answer().is_some();
    ensure!(
        found || apt_install("python3"),
        "the tests compare Skillpin with tests/oracles/package.py: put Python 3.10 or later on \
         PATH as `python3`"
    );
    Ok(())
}

/// What `tests/engines/drag_source.py` needs.
pub fn python_gtk() -> Result<()> {
    let script = "import gi; gi.require_version('Gtk', '3.0')";
    let found = command("/usr/bin/python3 -c").arg(script).answer().is_some();
    ensure!(
        found || (apt_install("python3-gi") && apt_install("gir1.2-gtk-3.0")),
        "dragging files needs Debian's python3-gi and gir1.2-gtk-3.0"
    );
    Ok(())
}

pub fn chromium() -> Result<()> {
    let script =
        "import('./xtask/js/chromium.mjs').then((m) => console.log(m.findChromium() ?? ''))";
    let found = || command("node --eval").arg(script).answer().is_some_and(|path| !path.is_empty());
    let has_shell = command("chromium-headless-shell --version").answer().is_some();
    if !has_shell && std::env::var_os("SKILLPIN_CHROMIUM").is_none() {
        apt_install("chromium-headless-shell");
    }
    if found() || (apt_install("chromium") && found()) {
        return Ok(());
    }
    command(PLAYWRIGHT)
        .args(["install", "--no-shell", "chromium"])
        .run()
        .context("Chromium is missing: put it on PATH, or name it in SKILLPIN_CHROMIUM")
}

/// Whether a Debian package could be installed, which takes apt and root.
pub fn apt_install(package: &str) -> bool {
    command("id -u").answer().is_some_and(|user| user == "0")
        && command("apt-get update --quiet").run().is_ok()
        && command("apt-get install --quiet --yes --no-install-recommends")
            .arg(package)
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()
            .is_ok()
}
