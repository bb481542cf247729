//! Skillpin beside the real agent hosts. This installs 2 GB, so it is not part of `test`.

use std::env;
use std::fs;
use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::build::{self, Part};
use crate::shell::{Run, command, path};
use crate::{programs, setup};

#[derive(clap::Args)]
pub struct Options {
    /// Chooses the skills [default: a new one each run]
    #[arg(long)]
    seed: Option<u16>,
    /// How many skills to generate
    #[arg(long, default_value_t = 3000)]
    count: u32,
}

pub fn run(options: &Options) -> Result<()> {
    setup::python()?;
    let node = programs::recent_node()?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let search = env::join_paths(
        node.parent().map(Into::into).into_iter().chain(env::split_paths(&inherited)),
    )?;
    let python = |script: &str| {
        let mut python = command("python3");
        python.arg(script).env("PATH", &search);
        python
    };
    python("tests/oracles/hosts.py").arg("setup").run()?;
    build::parts(&[Part::Worker, Part::Cli])?;
    // The clients need the registry on loopback, and get no other network.
    command("unshare --map-root-user --net sh -c")
        .arg("ip link set lo up && node --test --test-reporter spec \"$@\"")
        .arg("sh")
        .args(
            ["clients", "oauth", "tools", "marketplace"]
                .map(|it| format!("tests/conformance/{it}.mjs")),
        )
        .env("PATH", &search)
        .run()?;
    if let Some(corpus) = env::var_os("SKILLPIN_CORPUS") {
        python("tests/conformance/fixes.py").arg(corpus).run()?;
    }

    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u16);
    python("tests/conformance/bodies.py")
        .arg(path("target/debug/skillpin"))
        .args([&seed.to_string(), "100"])
        .run()?;
    python("tests/conformance/lists.py")
        .arg(seed.to_string())
        .args(env::var_os("SKILLPIN_CORPUS"))
        .run()?;
    let folder = path("target/conformance");
    fs::create_dir_all(&folder)?;
    let cases = folder.join(format!("seed-{seed}.jsonl"));
    eprintln!("Asking the real hosts about {} skills from seed {seed}", options.count);
    python("tests/conformance/measure.py")
        .arg(&cases)
        .args([seed.to_string(), options.count.to_string()])
        .run()?;
    eprintln!("Disagreements will be in {}", cases.with_extension("wrong.jsonl").display());
    command("cargo test --quiet --package skillpin-core --test hosts -- --ignored --nocapture")
        .arg("freshly_generated_cases")
        .env("SKILLPIN_CASES", cases)
        .run()
}
