//! `skillpin list`.

mod shown;

use anyhow::Result;
use indexmap::IndexMap;
use serde_json::json;
use skillpin_core::{HostId, Shown, described_alike};

use crate::commands::args::Selection;
use crate::project::discover::{Conflict, Discovery, Found, skill_lists};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output, STRONG, in_words, table};

pub const EXAMPLES: &str = "  \
  skillpin list                           What the detected hosts would find here
  skillpin list --host soma               What Soma would load, and what it skips
  skillpin list --trigger release         The skills that match a trigger word
  skillpin list --window 1000000          What a model with a larger window is shown
  skillpin list --strict                  Fail if two skills have one name";

/// List the skills that agent hosts would find here, and what their models are shown
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only skills with this word in their `triggers`, or in their description if they have no
    /// triggers
    #[arg(long, value_name = "WORD")]
    trigger: Option<String>,
    /// The model's context window, which sets the room for descriptions [default: what the host's
    /// settings say, or else 200000]
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1..))]
    window: Option<u32>,
    /// Fail if a skill is duplicated or shadowed
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    // Every skill takes room in a host's list, so the lists are made before the selection.
    let mut all = args.selection.discover_all()?;
    let lists = skill_lists(&mut all.skills, &all.sightings, args.window)?;
    let is_measured = |host: &HostId| lists.iter().any(|list| list.host == *host);
    let unmeasured: Vec<_> = all.sightings.keys().copied().filter(|it| !is_measured(it)).collect();
    let Discovery { skills, conflicts, .. } = args.selection.narrow(all, args.trigger.as_deref());
    let (loaded, others): (Vec<_>, Vec<_>) = skills.iter().partition(|it| !it.loaded_by.is_empty());
    let alike = alike(&loaded);
    let result = json!({
        "skills": loaded,
        "not_loaded": others,
        "conflicts": conflicts,
        "alike": Vec::from_iter(alike.iter().map(|[a, b]| json!({ "paths": [a.path, b.path] }))),
        "lists": shown::json(&lists),
        "not_measured": unmeasured,
    });
    args.output
        .print(&result, |_| text(&loaded, &skills) + &shown::text(&loaded, &lists, &unmeasured))?;
    for [first, second] in alike {
        let (first, second) = (terminal::visible(&first.id), terminal::visible(&second.id));
        terminal::warn(format_args!(
            "{first} and {second} are described almost alike, so a model cannot tell which to choose"
        ));
    }
    let tell = if args.strict { terminal::error } else { terminal::warn };
    conflicts.iter().map(sentence).for_each(tell);
    Ok(ExitStatus::fault_if(args.strict && !conflicts.is_empty()))
}

/// The pairs of skills that one host offers to its model with almost the same description.
fn alike<'a>(loaded: &[&'a Found]) -> Vec<[&'a Found; 2]> {
    let mut pairs = IndexMap::new();
    for host in HostId::ALL {
        let is_offered = |skill: &&Found| {
            let shown = skill.shown.as_ref().and_then(|shown| shown.get(host));
            skill.loaded_by.contains(host) && shown != Some(&Shown::Nothing)
        };
        let offered: Vec<_> = loaded.iter().copied().filter(is_offered).collect();
        let earlier = described_alike(offered.iter().map(|it| (&*it.name, &*it.description)));
        for (second, first) in offered.iter().zip(earlier) {
            if let Some(first) = first.map(|index| offered[index]) {
                pairs.entry([&first.id, &second.id]).or_insert([first, *second]);
            }
        }
    }
    pairs.into_values().collect()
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
