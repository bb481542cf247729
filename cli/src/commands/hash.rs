//! `skillpin hash`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::input::Inputs;
use crate::outcome::Outcome;
use crate::terminal::{Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin hash draft-notes               The digest alone
  skillpin hash skills                    A digest and a path for each skill";

/// Print the digest of each skill's package
///
/// A folder and any archive of it have the same digest. A skill need not be valid to have one.
#[derive(clap::Args)]
pub struct Args {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Hashed {
    path: String,
    digest: String,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (hashed, outcome) = Inputs::find(&args.paths)?.collect(|input| {
        Ok(Hashed {
            path: input.skill.path().into(),
            digest: input.package()?.digest().to_string(),
        })
    })?;
    let alone = hashed.len() == 1 && outcome == Outcome::Fine;
    args.output.print_skills(&hashed, |Hashed { path, digest }| {
        if alone { format!("{digest}\n") } else { format!("{digest}  {}\n", visible(path)) }
    })?;
    Ok(outcome)
}
