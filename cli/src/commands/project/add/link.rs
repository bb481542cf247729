//! `skillpin add --link`.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Serialize;
use skillpin_core::{HostId, PluginPart};

use super::Args;
use super::fetch::Fetched;
use crate::project::lock::Lock;
use crate::project::{Project, Writer};
use crate::skill::convert::risks_between;
use crate::skill::report::risks;
use crate::system::disk::label;
use crate::system::exit::fault;
use crate::system::terminal::{self, GOOD, in_words, visible};

#[derive(Serialize)]
struct Linked<'a> {
    name: &'a str,
    target: String,
    hosts: &'a BTreeSet<HostId>,
    /// The links that were made.
    paths: Vec<String>,
}

pub fn run(
    args: &Args,
    project: &Project,
    writer: Writer<'_>,
    mut lock: Lock,
    skills: &[Fetched],
) -> Result<()> {
    let (policy, mut links, mut rows, mut running) =
        (project.policy()?, Vec::new(), Vec::new(), Vec::new());
    for Fetched { pin, package, .. } in skills {
        let package = &*package.get()?;
        let target = pin.source.local_folder().context("--link needs a folder on this machine")?;
        if lock.get(&pin.folder()).is_some() {
            return Err(fault!("the lock has {}; `skillpin remove` it first", pin.name));
        }
        // A host sees the whole folder through the link, and the checks below see the package.
        let is_unseen = |path: &&str| {
            target.join(path).exists() && !package.files().any(|it| it.path.starts_with(path))
        };
        let starters = PluginPart::ALL.iter().filter(|it| it.can_start);
        if let Some(path) = starters.map(|it| it.pattern.trim_end_matches("/*")).find(is_unseen) {
            return Err(fault!(
                "a link would let a host start {path}, which the package of {} leaves out; move it \
                 out of the folder, or add the skill without --link",
                pin.name
            ));
        }
        policy.admit(&pin.folder(), package)?;
        let found = risks_between(&pin.folder(), None, package);
        terminal::tell(&risks::text(&format!("What {} can run:", pin.name), &found));
        running.extend(found.is_automatic().then_some(&pin.name));
        let paths = writer.plan_links(&pin.name, &target, &pin.hosts)?;
        let labels = paths.iter().map(|path| project.label(path)).collect();
        rows.push(Linked {
            name: &pin.name,
            target: label(&target),
            hosts: &pin.hosts,
            paths: labels,
        });
        links.extend(paths.into_iter().map(|path| (path, target.clone())));
    }
    if !args.consent.yes {
        args.run.ask(&running)?;
    }
    writer.link(&links)?;
    // `verify` needs a lock, to show that the skill is not in it.
    lock.create();
    writer.commit(&lock)?;
    args.remote.output.print_skills(&rows, |row| {
        let paths = if row.paths.is_empty() {
            "already".into()
        } else {
            format!("as {}", in_words(&row.paths))
        };
        format!(
            "{GOOD}linked{GOOD:#} {}; it is not pinned\n",
            visible(&format!("{} {paths}", row.target))
        )
    })
}
