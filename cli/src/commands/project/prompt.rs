//! `skillpin prompt`.

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::json;
use skillpin_core::catalog_prompt;

use crate::commands::args::Selection;
use crate::project::discover::{Admission, Found, Locks};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Output, visible};

pub const EXAMPLES: &str = "  \
  skillpin prompt                         The skills that the detected hosts would load
  skillpin prompt --host codex --locked   Only those that match the lock";

/// Print the skill catalog for a system prompt
///
/// It has each skill's name and description. Skills with `disable-model-invocation` are left out.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only skills with this word in their `triggers`, or in their description if they have no
    /// triggers
    #[arg(long, value_name = "WORD")]
    trigger: Option<String>,
    /// Include only skills that match the lock; exits 1 if a pinned skill does not
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let mut skills = args.selection.discover(args.trigger.as_deref())?.skills;
    skills.sort_by_key(|skill| skill.loaded_by.is_empty());
    let (mut locks, mut exit) = (Locks::default(), ExitStatus::Success);
    let mut chosen = IndexMap::<_, &Found>::new();
    for skill in &skills {
        let admission = if args.locked { locks.admission(skill)? } else { Admission::Matches };
        match admission.refusal(skill) {
            Some(refusal) if admission != Admission::Unpinned => {
                exit = ExitStatus::report(&refusal)
            }
            _ if !skill.loadable => {}
            Some(refusal) => terminal::warn(refusal),
            None => {
                let first = chosen.entry(&skill.name).or_insert(skill);
                if first.digest != skill.digest && !skill.loaded_by.is_empty() {
                    let (first, other) = (visible(&first.path), visible(&skill.path));
                    terminal::warn(format_args!("{other} is left out: {first} has its name"));
                }
            }
        }
    }
    for path in if args.locked { args.selection.lost()? } else { Vec::new() } {
        let path = visible(&path);
        exit = ExitStatus::report(&fault!(
            "{path} is pinned, and has no SKILL.md; see `skillpin verify`"
        ));
    }
    chosen.retain(|_, skill| {
        skill.instructions.entry.model_invocable && !skill.description.is_empty()
    });
    let prompt = catalog_prompt(chosen.values().map(|skill| &skill.instructions.entry));
    let skills: Vec<_> = chosen.into_values().collect();
    args.output.print(&json!({ "prompt": prompt, "skills": skills }), |_| prompt.clone())?;
    Ok(exit)
}
