//! Fuzzing the core with libFuzzer. It needs a C++ compiler, and is not part of `test`.

use anyhow::Result;
use clap::ValueEnum;

use crate::setup;
use crate::shell::{Run, command};

/// What `cargo fuzz` passes, less the sanitizer: that needs nightly Rust, and the core has no unsafe code.
const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    /// ZIP, tar and gzip
    Archive,
    /// Paths, and the rules that read Markdown and scripts
    Folder,
    /// Frontmatter, the host models and the fixes
    SkillMd,
}

pub fn run(targets: &[Target], seconds: u32) -> Result<()> {
    setup::python()?;
    command("python3 fuzz/seeds.py target/fuzz").run()?;
    targets.iter().try_for_each(|target| {
        let (name, longest) = match target {
            Target::Archive => ("archive", 8192),
            Target::Folder => ("folder", 1024),
            Target::SkillMd => ("skill_md", 512),
        };
        // With a target named, build scripts are not instrumented.
        command("cargo run --package skillpin-fuzz --features libfuzzer --profile fuzz")
            .args(["--target", "host-tuple", "--bin"])
            .args([name, "--", "-timeout=10", "-print_final_stats=1"])
            .args([format!("-max_total_time={seconds}"), format!("-max_len={longest}")])
            .args([format!("-artifact_prefix=target/fuzz/{name}-"), format!("target/fuzz/{name}")])
            .env("RUSTFLAGS", COVERAGE)
            .run()
    })
}
