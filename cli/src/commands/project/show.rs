//! `skillpin show`.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::commands::args::Selection;
use crate::project::discover::{Admission, Found, Locks};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{Output, in_words, visible_lines};

pub const EXAMPLES: &str = "  \
  skillpin show draft-notes                   Its instructions, and a list of its files
  skillpin show user:draft-notes              Your own copy, not the project's
  skillpin show draft-notes --locked          Only if it matches the lock";

/// Print one skill's instructions
#[derive(clap::Args)]
pub struct Args {
    /// The skill's name, optionally after `project:` or `user:`, or its path as `list` prints it
    name: String,
    #[command(flatten)]
    selection: Selection,
    /// Refuse a skill that is not in the lock, or does not match it
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    skill: &'a Found,
    instructions: &'a str,
    files: &'a [String],
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let name = &args.name;
    let mut skills = args.selection.discover(None)?.skills;
    skills.retain(|it| [&it.name, &it.id, &it.path].contains(&name) || it.on_disk.ends_with(name));
    if args.locked {
        skills = admitted(skills)?;
    }
    let first = skills.first().with_context(|| format!("no host finds a skill `{name}` here"))?;
    let rank = |skill: &Found| (skill.loadable, !skill.loaded_by.is_empty());
    let best =
        skills.iter().map(rank).max().filter(|(loadable, _)| *loadable).ok_or_else(|| {
            fault!("{} is not loaded: {}", first.path, in_words(first.passed_over.values().take(1)))
        })?;
    skills.retain(|skill| rank(skill) == best);
    let skill = &skills[0];
    if skills.iter().any(|other| other.digest != skill.digest) {
        let choices = in_words(skills.iter().map(|it| format!("{} in {}", it.id, it.path)));
        bail!("several skills are called `{name}`: {choices}; name one, or pass --host");
    }
    let shown = Shown { skill, instructions: &skill.instructions.body, files: &skill.files };
    let files = skill.files.iter().map(|path| (path.as_str(), None));
    args.output.print(&shown, |_| visible_lines(&skill.instructions.prompt(files)))?;
    Ok(ExitStatus::Success)
}

/// Keeps the skills that match the lock. A mismatch is an error even if another skill of that name
/// matches.
fn admitted(skills: Vec<Found>) -> Result<Vec<Found>> {
    let (mut locks, mut admitted, mut unpinned) = (Locks::default(), Vec::new(), None);
    for skill in skills {
        let admission = locks.admission(&skill)?;
        match admission.refusal(&skill) {
            None => admitted.push(skill),
            Some(refusal) if admission != Admission::Unpinned => return Err(refusal),
            refusal => unpinned = refusal,
        }
    }
    unpinned.filter(|_| admitted.is_empty()).map_or(Ok(admitted), Err)
}
