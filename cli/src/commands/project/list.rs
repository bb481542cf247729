//! `skillpin list`.

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::json;
use skillpin_core::HostId;

use crate::commands::args::Selection;
use crate::project::discover::{Conflict, Discovery, Found};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output, STRONG, in_words, table};

pub const EXAMPLES: &str = "  \
  skillpin list                           What the detected hosts would find here
  skillpin list --host soma               What Soma would load, and what it skips
  skillpin list --trigger release         The skills that match a trigger word
  skillpin list --strict                  Fail if two skills have one name";

/// List the skills that agent hosts would find here
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only skills with this word in their `triggers`, or in their description if they have no
    /// triggers
    #[arg(long, value_name = "WORD")]
    trigger: Option<String>,
    /// Fail if a skill is duplicated or shadowed
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let Discovery { skills, conflicts } = args.selection.discover(args.trigger.as_deref())?;
    let (loaded, others): (Vec<_>, Vec<_>) = skills.iter().partition(|it| !it.loaded_by.is_empty());
    let result = json!({ "skills": loaded, "not_loaded": others, "conflicts": conflicts });
    args.output.print(&result, |_| text(&loaded, &skills))?;
    let tell = if args.strict { terminal::error } else { terminal::warn };
    conflicts.iter().map(sentence).for_each(tell);
    Ok(ExitStatus::fault_if(args.strict && !conflicts.is_empty()))
}

fn text(loaded: &[&Found], all: &[Found]) -> String {
    let ids = |hosts: &[HostId]| hosts.iter().map(|it| it.id()).collect::<Vec<_>>().join(",");
    let heads = ["SKILL", "PATH", "HOSTS"].map(String::from);
    let rows = loaded.iter().map(|it| [it.id.clone(), it.path.clone(), ids(&it.loaded_by)]);
    let mut text = match loaded {
        [] => "No skill would be loaded here.\n".into(),
        _ => table([heads].into_iter().chain(rows)),
    };
    let mut passed = IndexMap::<_, Vec<_>>::new();
    for skill in all {
        for (host, reason) in &skill.passed_over {
            passed.entry([&skill.id, &skill.path, reason]).or_default().push(*host);
        }
    }
    if !passed.is_empty() {
        let rows = (passed.into_iter()).map(|([id, path, reason], hosts)| {
            [id.clone(), path.clone(), ids(&hosts), reason.clone()]
        });
        text += &format!("\n{STRONG}Not loaded{STRONG:#}\n{}", table(rows));
    }
    text
}

fn sentence(Conflict { name, paths, winner, hosts }: &Conflict) -> String {
    let hosts = in_words(hosts.iter().map(|host| host.label()));
    let sentence = match winner {
        Some(winner) => {
            let losers = in_words(paths.iter().filter(|path| *path != winner));
            format!("for {hosts}, `{name}` in {winner} shadows {losers}")
        }
        None => format!("for {hosts}, `{name}` is a duplicate: it is in {}", in_words(paths)),
    };
    terminal::visible(&sentence).into_owned()
}
