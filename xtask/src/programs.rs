//! Other people's programs that some tests run. Where one cannot be had, those tests are skipped.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::apt_install;
use crate::shell::{Run, command, lock, path};

/// What the real agent hosts and the `skills` CLI need. Everything else runs on Node 20.
const RECENT_NODE: (u32, u32) = (22, 20);

/// Each program, by the variable that names it to the tests.
pub fn for_tests() -> [(&'static str, Result<PathBuf>); 5] {
    [
        ("SKILLPIN_RECENT_NODE", recent_node()),
        ("SKILLPIN_NGINX", nginx()),
        ("SKILLPIN_STRACE", from_debian("strace", "strace")),
        ("SKILLPIN_GO", go()),
        ("SKILLPIN_WEED", from_conda_forge("seaweedfs", "weed")),
    ]
}

/// The same for `cargo xtask packaging`, which fails without one.
pub fn for_packaging() -> [(&'static str, Result<PathBuf>); 3] {
    [
        ("SKILLPIN_QEMU", from_debian("qemu-user", "qemu-aarch64")),
        ("SKILLPIN_SHELLCHECK", from_debian("shellcheck", "shellcheck")),
        ("SKILLPIN_ACTIONLINT", from_conda_forge("actionlint", "actionlint")),
    ]
}

/// The same for `cargo xtask browsers`, which fails without one.
pub fn for_browsers() -> [(&'static str, Result<PathBuf>); 5] {
    [
        ("SKILLPIN_FIREFOX", from_debian("firefox-esr", "firefox-esr")),
        ("SKILLPIN_GECKODRIVER", from_conda_forge("geckodriver", "geckodriver")),
        ("SKILLPIN_WEBKIT_DRIVER", from_debian("webkit2gtk-driver", "WebKitWebDriver")),
        ("SKILLPIN_XVFB", from_debian("xvfb", "Xvfb")),
        ("SKILLPIN_XDOTOOL", from_debian("xdotool", "xdotool")),
    ]
}

pub fn recent_node() -> Result<PathBuf> {
    let installed = || recent(&conda_forge("recent-node", "nodejs>=22.20,<23", "node")?);
    recent(Path::new("node")).or_else(installed).context(
        "Node 22.20 or later is missing: put it on PATH, or micromamba, which gets it from conda-forge",
    )
}

pub fn gh() -> Result<PathBuf> {
    conda_forge("gh", "gh>=2.102", "gh")
        .context("gh is missing: put micromamba on PATH, which gets it from conda-forge")
}

pub fn nginx() -> Result<PathBuf> {
    from_debian("nginx", "nginx")
}

/// With `golang.org/x/mod`, where Debian puts it.
fn go() -> Result<PathBuf> {
    let has_library = Path::new("/usr/share/gocode/src/golang.org/x/mod/sumdb").exists();
    ensure!(
        has_library || apt_install("golang-golang-x-mod-dev"),
        "Debian's golang-golang-x-mod-dev is missing: install it"
    );
    from_debian("golang-go", "go")
}

fn from_conda_forge(package: &str, program: &str) -> Result<PathBuf> {
    on_path(program).or_else(|| conda_forge(package, package, program)).with_context(|| {
        format!(
            "`{program}` is missing: put it on PATH, or micromamba, which gets it from conda-forge"
        )
    })
}

pub fn from_debian(package: &str, program: &str) -> Result<PathBuf> {
    let installed = || apt_install(package).then(|| on_path(program))?;
    on_path(program)
        .or_else(installed)
        .with_context(|| format!("`{program}` is missing: put it on PATH"))
}

/// Installs a package into `target/FOLDER` unless it is there, and returns its program.
fn conda_forge(folder: &str, package: &str, program: &str) -> Option<PathBuf> {
    let _lock = lock(folder).ok()?;
    let prefix = path("target").join(folder);
    let program = prefix.join("bin").join(program);
    if !program.exists() {
        let mut create =
            command("micromamba create --yes --quiet --override-channels --channel conda-forge");
        create.arg("--prefix").arg(&prefix).arg(package).run().ok()?;
    }
    Some(program)
}

/// Debian puts nginx in `/usr/sbin`, which is not on an ordinary user's `PATH`.
fn on_path(program: &str) -> Option<PathBuf> {
    let search = std::env::var_os("PATH")?;
    let folders = std::env::split_paths(&search).chain(["/usr/sbin".into()]);
    folders.map(|folder| folder.join(program)).find(|file| file.is_file())
}

fn recent(node: &Path) -> Option<PathBuf> {
    let script = "process.versions.node + ' ' + process.execPath";
    let answer = Command::new(node).args(["--print", script]).answer()?;
    let (version, program) = answer.split_once(' ')?;
    let mut parts = version.split('.').map(|part| part.parse().ok());
    ((parts.next()??, parts.next()??) >= RECENT_NODE).then(|| program.into())
}
