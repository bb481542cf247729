//! The trials of a registry that are too long for the tests. Each throws if it fails.

use anyhow::Result;
use clap::ValueEnum;

use crate::build::{self, Part};
use crate::shell::{Run, command};

#[derive(Clone, Copy, ValueEnum)]
pub enum Trial {
    /// Kill each host at random moments during 1,000 publishes
    Kills,
    /// Five minutes of mixed load, watching for 5xx and for growth in memory
    Load,
}

pub fn run(trials: &[Trial]) -> Result<()> {
    build::parts(&[Part::Worker, Part::Cli, Part::Server])?;
    let names = trials.iter().filter_map(ValueEnum::to_possible_value);
    command("node tests/faults/run.mjs").args(names.map(|name| name.get_name().to_owned())).run()
}
