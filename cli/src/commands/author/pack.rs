//! `skillpin pack`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, Options, SkillName};

use crate::commands::args::{Artifact, Destination, Paths};
use crate::skill::input::Input;
use crate::skill::report;
use crate::system::disk::label;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin pack draft-notes               Writes draft-notes.zip
  skillpin pack skills -o dist/           A package for each skill
  skillpin pack draft-notes -o - | sha256sum";

/// Write each skill's canonical zip package
///
/// The package's SHA-256 is the skill's digest.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    destination: Destination,
    /// Pack a skill even if it has errors, as long as a package can be built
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

pub fn run(args: Args) -> Result<ExitStatus> {
    let pack = |input: Input| {
        let (package, name) = if args.allow_invalid {
            let name = input.skill.check(&Options::default()).name.unwrap_or_default();
            (
                report::require_package(&input)?,
                SkillName::suggest(&name).map_or("skill".into(), |it| it.to_string()),
            )
        } else {
            report::require_valid(&input).map(|(package, name)| (package, name.to_string()))?
        };
        input.ensure_none_ignored()?;
        report::tell_left_out(&input);
        let bytes = package.bytes().to_vec();
        let about = (input.skill.path().to_owned(), package.digest(), bytes.len());
        Ok((Artifact { origin: input.origin, name: format!("{name}.zip"), bytes }, about))
    };
    let (written, exit) =
        args.destination.write_each(args.paths.shareable(args.paths.find()?), pack)?;
    let packed: Vec<_> = (written.into_iter())
        .map(|(output, (path, digest, size))| Packed { path, digest, size, output: label(&output) })
        .collect();
    if !args.destination.is_stdout() {
        args.printing
            .print_skills(&packed, |it| format!("{}  {}\n", it.digest, visible(&it.output)))?;
    }
    Ok(exit)
}
