//! The benchmarks. Each suite is a script in `tests/bench` that prints its table.

use anyhow::Result;
use clap::ValueEnum;

use crate::dist::{self, Product};
use crate::setup;
use crate::shell::{Run, command};

#[derive(Clone, Copy, ValueEnum)]
pub enum Suite {
    /// The npm package and the element: sizes, and the time of a check
    Embed,
}

pub fn run(suites: &[Suite]) -> Result<()> {
    setup::npm_packages()?;
    suites.iter().try_for_each(|suite| match suite {
        Suite::Embed => {
            setup::chromium()?;
            dist::products(&[Product::Package])?;
            command("node tests/bench/embed.mjs").run()
        }
    })
}
