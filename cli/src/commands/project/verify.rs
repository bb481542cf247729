//! `skillpin verify`.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use skillpin_core::Digest;

use crate::project::inspect::{self, Change, Condition, CopyReport};
use crate::project::lock::Entry;
use crate::project::{InstallDir, ScopeArg, in_litter};
use crate::system::disk::label;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{BAD, FAINT, GOOD, Output, WARNING, count, in_words, visible, word};

pub const EXAMPLES: &str = "  \
  skillpin verify                 Every skill in the lock
  skillpin verify --strict        Also fail on files that no hash covers";

/// Check offline that installed skills match the lock
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Also fail on unpinned skills, and on files that no hash covers, such as node_modules
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Verified {
    ok: bool,
    skills: Vec<Row>,
    /// The folders of skills that are not in the lock.
    unpinned: Vec<String>,
    /// The target of each of those that is a link.
    links: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    source: String,
    digest: Option<Digest>,
    ok: bool,
    copies: Vec<CopyReport>,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    let _guard = project.lock_shared()?;
    let lock = project.lock()?;
    let passes = |copy: &CopyReport| match copy.finding.state {
        Condition::Intact => !args.strict || copy.left_out.is_empty(),
        Condition::Unpinned => !args.strict,
        Condition::Elsewhere => true,
        Condition::Modified | Condition::Missing => false,
    };
    let row = |entry: &Entry| {
        let copies = inspect::entry(&project, entry)?;
        let (name, digest) = (entry.name.clone(), entry.pin.as_ref().map(|pin| pin.digest));
        Ok(Row {
            name,
            source: entry.source.to_string(),
            digest,
            ok: copies.iter().all(passes),
            copies,
        })
    };
    let skills = lock.select(&args.names)?.into_par_iter().map(row).collect::<Result<Vec<_>>>()?;
    let strays = if args.names.is_empty() { project.unpinned(&lock)? } else { Vec::new() };
    let unpinned: Vec<_> = strays.iter().map(|dir| project.label(&dir.path)).collect();
    let link =
        |dir: &InstallDir| Some((project.label(&dir.path), label(&dir.path.read_link().ok()?)));
    let links = strays.iter().filter_map(link).collect();
    let ok = skills.iter().all(|row| row.ok) && (!args.strict || unpinned.is_empty());
    args.output.print(&Verified { ok, skills, unpinned, links }, text)?;
    Ok(ExitStatus::fault_if(!ok))
}

fn text(verified: &Verified) -> String {
    let mut text = String::new();
    for row in &verified.skills {
        for CopyReport { path, finding, left_out, .. } in &row.copies {
            let (style, state) = match finding.state {
                Condition::Intact => (GOOD, "ok".into()),
                Condition::Unpinned | Condition::Elsewhere => (WARNING, word(finding.state)),
                Condition::Modified | Condition::Missing => (BAD, word(finding.state)),
            };
            let (path, source) = (visible(path), visible(&row.source));
            text += &format!("{style}{state}{style:#} {path} {FAINT}{source}{FAINT:#}\n");
            let changes =
                finding.changes.iter().map(|it| format!("{}: {}", word(it.change), it.path));
            let (litter, local): (Vec<_>, Vec<_>) = left_out.iter().partition(|it| in_litter(it));
            let litter =
                [(litter, ", and can run"), (local, "")].into_iter().filter(|it| !it.0.is_empty());
            let litter = litter
                .map(|(paths, more)| format!("left out of the hash{more}: {}", in_words(paths)));
            for line in changes.chain(finding.notes.iter().cloned()).chain(litter) {
                text += &format!("  {}\n", visible(&line));
            }
        }
    }
    for path in &verified.unpinned {
        let target = verified.links.get(path).map(|target| format!(", a link to {target}"));
        let path = path.clone() + &target.unwrap_or_default();
        text += &format!("{WARNING}unpinned{WARNING:#} {}\n", visible(&path));
    }
    let (all, failed) = (verified.skills.len(), verified.skills.iter().filter(|it| !it.ok).count());
    text +=
        &format!("Verified {}: {} passed, {failed} failed.\n", count(all, "skill"), all - failed);
    let differs =
        |it: &CopyReport| matches!(it.finding.state, Condition::Modified | Condition::Missing);
    let differing: Vec<_> =
        verified.skills.iter().filter(|row| row.copies.iter().any(differs)).collect();
    let changes =
        || differing.iter().flat_map(|row| &row.copies).flat_map(|it| &it.finding.changes);
    if changes().any(|it| it.change == Change::NotExecutable) {
        text += "`install` restores an executable bit.\n";
    }
    if !differing.is_empty() {
        text += "`install` restores a missing copy, and `install --force` a modified one.\n";
    } else if !verified.ok {
        text += "--strict fails on what is unpinned or left out of the hash.\n";
    }
    text
}
