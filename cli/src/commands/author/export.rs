//! `skillpin export`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{HostId, SkillReport};

use crate::commands::args::{Artifact, Destination, Paths};
use crate::skill::convert::{Dropped, Target};
use crate::skill::input::Input;
use crate::skill::report::{self, host_errors};
use crate::system::disk::label;
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Output, in_words, visible};

pub const EXAMPLES: &str = "  \
  skillpin export draft-notes --to claude-ai              Writes draft-notes.zip
  skillpin export skills --to kiro -o .kiro/steering/     A steering file for each skill
  skillpin export draft-notes --to multi-agent-spec -o -";

/// Convert skills to another program's format
///
/// It lists the files and fields that the format cannot hold.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// The target format
    #[arg(long, value_enum, value_name = "TARGET")]
    to: Target,
    #[command(flatten)]
    destination: Destination,
    /// Write an archive even if its host would reject or damage it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    printing: Output,
}

#[derive(Serialize)]
struct Exported {
    path: String,
    output: String,
    dropped: Dropped,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let export = |input: Input| {
        let (package, name) = report::require_valid(&input)?;
        input.ensure_none_ignored()?;
        report::tell_left_out(&input);
        let export = args.to.export(&name, package)?;
        if let Some(report) = export.report.filter(|_| !args.force) {
            ensure_accepted(args.to.host(), &report)?;
        }
        let (path, name) = (input.skill.path().to_owned(), format!("{name}.{}", export.ending));
        Ok((Artifact { origin: input.origin, name, bytes: export.bytes }, (path, export.dropped)))
    };
    let (written, exit) =
        args.destination.write_each(args.paths.shareable(args.paths.find()?), export)?;
    let exported: Vec<_> = (written.into_iter())
        .map(|(output, (path, dropped))| Exported { path, output: label(&output), dropped })
        .collect();
    if args.destination.is_stdout() {
        exported.iter().for_each(|it| terminal::tell(&losses(&it.dropped)));
    } else {
        let text =
            |it: &Exported| format!("Wrote {}\n{}", visible(&it.output), losses(&it.dropped));
        args.printing.print_skills(&exported, text)?;
    }
    Ok(exit)
}

fn ensure_accepted(host: HostId, report: &SkillReport) -> Result<()> {
    let reasons: String =
        host_errors(report, &[host]).iter().map(|it| format!("\n  {it}")).collect();
    if reasons.is_empty() {
        return Ok(());
    }
    Err(fault!("{} is not exported; mend it, or pass --force{reasons}", report.path))
}

fn losses(dropped: &Dropped) -> String {
    [("files", &dropped.files), ("frontmatter", &dropped.fields)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(kind, names)| format!("  dropped {kind}: {}\n", visible(&in_words(names))))
        .collect()
}
