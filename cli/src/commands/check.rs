//! `skillpin check`.

use std::path::PathBuf;

use anyhow::Result;
use skillpin_core::{HostId, Options};

use crate::input::{Input, Inputs};
use crate::outcome::Outcome;
use crate::report::{Format, Standard, Tally};
use crate::terminal;

pub const EXAMPLES: &str = "  \
  skillpin check                          Every skill in or below this folder
  skillpin check draft-notes.zip          A .zip, .skill, .tar.gz, .tgz or SKILL.md
  skillpin check skills --host codex      Fail if Codex would skip or damage one
  skillpin check skills --format json     The full report, for a program";

/// Check skills against the specification and each agent host
#[derive(clap::Args)]
pub struct Args {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Also fail if this host rejects or damages a skill; may be repeated
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = super::host_ids())]
    hosts: Vec<HostId>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also fail on warnings
    #[arg(long)]
    strict: bool,
    /// Show only what makes a skill fail
    #[arg(long, short, conflicts_with = "verbose")]
    quiet: bool,
    /// Show every host's reasons
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { paths, hosts, format, strict, quiet, verbose } = args;
    let standard = Standard { hosts, strict, quiet, verbose };
    let options = Options::default();
    let inputs = Inputs::find(&paths)?;

    let check = |input: Input| {
        let report = input.skill.check(&options);
        Ok((format.piece(&input, &report, &standard)?, Tally::of(&report, &standard)))
    };
    let mut tally = Tally::default();
    let mut joint = "";
    terminal::print(&format.head()?)?;
    let read = inputs.each(check, |batch| {
        let mut text = String::new();
        for (piece, counts) in batch {
            tally.add(counts);
            if !piece.is_empty() {
                text.extend([std::mem::replace(&mut joint, format.joint()), &piece]);
            }
        }
        terminal::print(&text)
    })?;
    terminal::print(&format.tail(&tally))?;
    Ok(read.max(Outcome::fault_if(tally.failed > 0)))
}
