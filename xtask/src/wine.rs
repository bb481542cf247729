//! The command's tests, on its Windows build.

use std::fs;

use anyhow::Result;

use crate::platform::{self, Platform};
use crate::programs;
use crate::shell::{Run, path};

/// The tests that cannot pass under Wine, one on each line, with comments that say why.
const SKIPPED: &str = include_str!("../wine/skipped.txt");

pub fn test(arguments: &[String]) -> Result<()> {
    let wine = programs::from_debian("wine", "wine")?;
    let mut cargo = Platform::Win32X64.cargo("test")?;
    // The dependencies are those of the release. Optimising each test program would take minutes.
    cargo.arg("--config=profile.release.package.skillpin.opt-level=0");
    let prefix = path("target/wine");
    let system = prefix.join("drive_c/windows/system32");
    fs::create_dir_all(&system)?;
    platform::c_compiler()
        .args(["-target", "x86_64-windows-gnu", "-shared", "xtask/wine/bcryptprimitives.c", "-o"])
        .arg(system.join("bcryptprimitives.dll"))
        .run()?;
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine);
    cargo.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
    // Without this, Wine offers to download Mono and Gecko.
    cargo.env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    cargo.args(["--no-fail-fast", "--"]).args(arguments);
    let skipped = SKIPPED.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    cargo.args(skipped.flat_map(|name| ["--skip", name])).run()
}
