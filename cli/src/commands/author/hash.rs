//! `skillpin hash`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, foreign_hash};

use crate::commands::args::Paths;
use crate::skill::input::{Input, InputPath};
use crate::skill::report;
use crate::skill::tree::{self, Files, Tree};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin hash draft-notes                   Only the digest
  skillpin hash skills                        A digest and a path for each skill
  skillpin hash draft-notes --as skills-cli   The computedHash of skills-lock.json";

/// Print each skill's digest
///
/// A folder and any archive of it have the same digest. An invalid skill has one too.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Print the hash that another tool would compute instead
    #[arg(long = "as", value_enum, value_name = "TOOL")]
    tool: Option<Tool>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    /// The `skills` CLI 1.7.0, which Maia also uses
    SkillsCli,
    /// The `expectedHash` of Ziggs
    Ziggs,
}

#[derive(Serialize)]
struct Hashed {
    path: String,
    digest: String,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let inputs = args.paths.find()?;
    let (hashed, exit) = match args.tool {
        Some(tool) => inputs.collect(|input| {
            Ok(Hashed { path: input.skill.path().into(), digest: tool.hash(&input)? })
        })?,
        None => {
            let (digests, exit) =
                inputs.digests(|input| Ok(report::require_package(input)?.digest()))?;
            let hashed = |(path, digest): (_, Digest)| Hashed { path, digest: digest.to_string() };
            (digests.into_iter().map(hashed).collect(), exit)
        }
    };
    let alone = hashed.len() == 1 && exit == ExitStatus::Success;
    args.output.print_skills(&hashed, |Hashed { path, digest }| {
        if alone { format!("{digest}\n") } else { format!("{digest}  {}\n", visible(path)) }
    })?;
    Ok(exit)
}

impl Tool {
    fn hash(self, input: &Input) -> Result<String> {
        let files: Files = match (&input.origin, self) {
            (InputPath::Folder(folder), Self::SkillsCli) if input.skill.main_file().is_some() => {
                Tree::for_skills_cli(folder)?.read(false)?
            }
            (InputPath::Folder(folder), Self::Ziggs) if input.skill.main_file().is_some() => {
                Tree::list(folder, |_| false)?.read(true)?
            }
            _ => report::require_package(input)?
                .files()
                .map(|it| (it.path.into(), it.bytes.into()))
                .collect(),
        };
        match self {
            Self::SkillsCli => tree::skills_cli_hash(tree::borrowed(&files)),
            Self::Ziggs => Ok(foreign_hash::ziggs(tree::borrowed(&files))),
        }
    }
}
