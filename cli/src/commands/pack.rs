//! `skillpin pack`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, Options, SkillName};

use super::destination::{Artifact, Destination};
use crate::disk::label;
use crate::input::{Input, Inputs};
use crate::outcome::Outcome;
use crate::terminal::{Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin pack draft-notes               Writes draft-notes.zip
  skillpin pack skills -o dist/           A package for each skill
  skillpin pack draft-notes -o - | sha256sum";

/// Write each skill's canonical package, whose SHA-256 is its digest
#[derive(clap::Args)]
pub struct Args {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Pack a skill even if it has errors, as long as a package can be made
    #[arg(long)]
    allow_invalid: bool,
    #[command(flatten)]
    printing: Output,
}

#[derive(Serialize)]
struct Packed {
    path: String,
    digest: Digest,
    size: usize,
    output: String,
}

pub fn run(args: Args) -> Result<Outcome> {
    let pack = |input: Input| {
        let (package, name) = if args.allow_invalid {
            let name = input.skill.check(&Options::default()).name.unwrap_or_default();
            (
                input.package()?,
                SkillName::suggest(&name).map_or("skill".into(), |it| it.to_string()),
            )
        } else {
            input.valid().map(|(package, name)| (package, name.to_string()))?
        };
        let (path, digest) = (input.skill.path().to_owned(), package.digest());
        let bytes = package.bytes().to_vec();
        Ok((path, digest, Artifact { home: input.home, name: format!("{name}.zip"), bytes }))
    };
    let mut writer = args.destination.writer();
    let mut packed = Vec::new();
    let outcome = Inputs::find(&args.paths)?.each(pack, |batch| {
        writer.expect(batch.len())?;
        for (path, digest, artifact) in batch {
            let output = label(&writer.write(&artifact)?);
            packed.push(Packed { path, digest, size: artifact.bytes.len(), output });
        }
        Ok(())
    })?;
    if !args.destination.is_stdout() {
        args.printing
            .print_skills(&packed, |it| format!("{}  {}\n", it.digest, visible(&it.output)))?;
    }
    Ok(outcome)
}
