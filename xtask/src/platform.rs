//! The command as a release holds it: one build for each platform, all linked by Zig.

use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

use crate::setup;
use crate::shell::{Run, command, path};

/// Where pip puts `xtask/release/requirements.txt`.
const TOOLS: &str = "target/cross";

/// Named as Node names a system and a processor, since the npm package finds its binary by that.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    LinuxX64,
    LinuxArm64,
    DarwinX64,
    DarwinArm64,
    Win32X64,
}

impl Platform {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no platform is hidden").get_name().into()
    }

    /// Rust's target, and the wheel's platform tags. A static program suits both glibc and musl.
    fn target_and_tags(self) -> (&'static str, &'static str) {
        match self {
            Self::LinuxX64 => {
                ("x86_64-unknown-linux-musl", "manylinux2014_x86_64.musllinux_1_1_x86_64")
            }
            Self::LinuxArm64 => {
                ("aarch64-unknown-linux-musl", "manylinux2014_aarch64.musllinux_1_1_aarch64")
            }
            Self::DarwinX64 => ("x86_64-apple-darwin", "macosx_13_0_x86_64"),
            Self::DarwinArm64 => ("aarch64-apple-darwin", "macosx_13_0_arm64"),
            Self::Win32X64 => ("x86_64-pc-windows-gnu", "win_amd64"),
        }
    }

    /// Installs the tools, and returns a cargo command for the command's crate on this platform.
    pub fn cargo(self, subcommand: &str) -> Result<Command> {
        let (target, _) = self.target_and_tags();
        setup::rust_target(target)?;
        setup::pip_install("xtask/release/requirements.txt", TOOLS)?;
        let tools = path(TOOLS);
        let mut cargo = command(&format!("{TOOLS}/bin/cargo-zigbuild {subcommand}"));
        cargo.args(["--release", "--locked", "--package", "skillpin", "--target", target]);
        cargo.env("CARGO_ZIGBUILD_ZIG_PATH", tools.join("ziglang/zig"));
        cargo.env("CARGO_ZIGBUILD_CACHE_DIR", tools.join("cache"));
        cargo.env("ZIG_GLOBAL_CACHE_DIR", tools.join("zig-cache"));
        Ok(cargo)
    }

    /// Builds the command, and writes its archive, npm package and wheel into `dist`.
    pub fn dist(self) -> Result<()> {
        let (target, tags) = self.target_and_tags();
        let mut cargo = self.cargo("rustc")?;
        cargo.args(["--bin", "skillpin"]);
        if matches!(self, Self::DarwinX64 | Self::DarwinArm64) {
            // Apple's SDK may be used only on a Mac. This folder declares the little that we use.
            let declarations = path("xtask/release/macos").display().to_string();
            cargo.env(
                format!("CFLAGS_{}", target.replace('-', "_")),
                format!("-idirafter '{declarations}'"),
            );
            cargo.env("CC_SHELL_ESCAPED_FLAGS", "1");
            cargo.arg("--").args(["F", "L"].map(|it| format!("-Clink-arg=-{it}{declarations}")));
        }
        cargo.run()?;
        command("python3 xtask/release/pack.py")
            .args([&self.name(), target, tags])
            .env("PYTHONPATH", path(TOOLS))
            .run()
    }
}

/// Zig, as a C compiler. [`Platform::cargo`] installs it.
pub fn c_compiler() -> Command {
    let mut zig = command(&format!("{TOOLS}/ziglang/zig cc"));
    zig.env("ZIG_GLOBAL_CACHE_DIR", path(TOOLS).join("zig-cache"));
    zig
}
