//! The benchmarks. Each suite is a script in `tests/bench` that prints its table.

use anyhow::Result;
use clap::ValueEnum;

use crate::build::{self, Part};
use crate::dist::{self, Product};
use crate::shell::{Run, command};
use crate::{programs, setup};

#[derive(Clone, Copy, ValueEnum)]
pub enum Suite {
    /// The npm package and the element: sizes, and the time of a check
    Embed,
    /// `skillpin check` and `skillpin hash`, beside other checkers and OpenSSL
    Command,
    /// `add` and `install` from a git server, beside the `skills` CLI
    Sources,
    /// The memory of `add` and `install` on large skills, and a first publish of many
    Many,
    /// A check's time and memory on ten times the input, and on bombs
    Bounds,
    /// The server's fetches and memory, beside nginx
    Server,
    /// The server's pages and search with a million skills
    Million,
    /// The Worker's fetches, its growth to 100,000 skills, and its CPU time and memory
    Registry,
    /// What the transparency log adds to a publish and to `add`, and a proof at a million entries
    Log,
    /// The catalog page's size and layout shift
    Catalog,
}

pub fn run(suites: &[Suite]) -> Result<()> {
    setup::npm_packages()?;
    suites.iter().try_for_each(|suite| match suite {
        Suite::Embed => {
            setup::chromium()?;
            dist::products(&[Product::Package])?;
            command("node tests/bench/embed.mjs").run()
        }
        Suite::Command => of_command("tests/bench/command.mjs"),
        Suite::Sources => {
            command("cargo build --release --package skillpin").run()?;
            let node = programs::recent_node()?;
            command("node tests/bench/sources.mjs").env("SKILLPIN_RECENT_NODE", node).run()
        }
        Suite::Many => {
            build::parts(&[Part::Worker, Part::Server])?;
            of_command("tests/bench/many.mjs")
        }
        Suite::Bounds => of_command("tests/bench/bounds.mjs"),
        Suite::Server => {
            setup::wrk()?;
            dist::products(&[Product::Server])?;
            command("node tests/bench/server.mjs").env("SKILLPIN_NGINX", programs::nginx()?).run()
        }
        Suite::Million => {
            dist::products(&[Product::Server])?;
            command("node tests/bench/million.mjs").run()
        }
        Suite::Registry => {
            setup::wrk()?;
            build::parts(&[Part::Worker])?;
            command("node tests/bench/registry.mjs").run()
        }
        Suite::Log => {
            build::parts(&[Part::Worker, Part::Cli])?;
            dist::products(&[Product::Server])?;
            command("node tests/bench/log.mjs").run()
        }
        Suite::Catalog => {
            setup::chromium()?;
            build::parts(&[Part::Worker, Part::Islands])?;
            command("node tests/bench/catalog.mjs").run()
        }
    })
}

fn of_command(script: &str) -> Result<()> {
    setup::peers()?;
    command("cargo build --release --package skillpin").run()?;
    command("node").arg(script).run()
}
