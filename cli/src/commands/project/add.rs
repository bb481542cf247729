//! `skillpin add`.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use serde::Serialize;
use skillpin_api::ListingDetail;
use skillpin_core::{Digest, HostId, Package, Risks, SHARED_FOLDER};

use crate::client::Reference;
use crate::commands::args::{Remote, RunConsent, host_ids};
use crate::project::lock::{Lock, Pin};
use crate::project::{DiskCopy, Project, ScopeArg, Writer, is_local};
use crate::skill::convert::{check_package, risks_between};
use crate::skill::report::{self, risks};
use crate::system::disk::label;
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Consent, FAINT, GOOD, in_words, visible};
use crate::upstream::{Fetcher, Replacement, sources};

pub const EXAMPLES: &str = "  \
  skillpin add @acme/draft-notes                      The latest version, for the detected hosts
  skillpin add @acme/draft-notes@3 --host codex       One version, for one host
  skillpin add https://skills.example.com/@acme/draft-notes --global";

/// Install skills and pin them in skills-lock.json
///
/// Either all the skills are added, or none is. A skill that is already pinned stays at its version
/// unless you name another. It prints what each skill can run, and asks before it adds one that
/// runs something by itself.
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name, optionally with @VERSION or @sha256:HEX, or the URL of the skill's page
    #[arg(value_name = "SKILL", required = true)]
    skills: Vec<Reference>,
    /// Install for this host; may be repeated [default: the hosts detected in the project]
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = host_ids())]
    hosts: Vec<HostId>,
    /// Discard local edits to a skill that is already pinned
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    run: RunConsent,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Serialize)]
struct Added {
    name: String,
    source: String,
    version: Option<u32>,
    digest: Digest,
    hosts: BTreeSet<HostId>,
    paths: Vec<String>,
    /// Whether the lock or a folder has changed.
    changed: bool,
    warnings: Vec<String>,
    /// What it can run, and what the review finds, that an earlier pin did not have.
    risks: Risks,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let mut names = HashSet::new();
    for skill in &args.skills {
        ensure!(names.insert(&skill.name), "two of these skills are called {}", skill.name);
    }
    let project = args.scope.project()?;
    let writer = Writer::open(&project)?;
    let mut lock = project.lock()?;
    let fetch = |skill: &Reference| fetch(skill, &lock, &args.remote);
    let fetched = terminal::in_parallel("Fetching", &args.skills, fetch)?;
    let mut fetched = fetched.into_iter().collect::<Result<Vec<_>>>()?;

    let hosts = hosts_for(&project, &lock, &args.hosts);
    let (policy, mut added) = (project.policy()?, Vec::new());
    for (pin, package, _) in &mut fetched {
        let old = lock.get(pin.skill.name.as_str()).and_then(|entry| entry.pin.clone());
        if pin.hosts.is_empty() || !args.hosts.is_empty() {
            pin.hosts.extend(&hosts);
        }
        policy.admit(&pin.skill.name, package)?;
        let mut row = describe(pin, package);
        row.risks = risks_since(old.as_ref(), pin, package);
        row.changed = old.as_ref() != Some(pin);
        for dir in project.install_dirs_for(&row.name, &pin.hosts)? {
            let (on_disk, path) = (DiskCopy::read(&dir.path)?, project.label(&dir.path));
            // A folder that already has exactly the pinned files is adopted as it is.
            if !matches_pin(&on_disk, pin)? {
                let is_ours = |entry| {
                    project.install_dirs(entry).map(|it| it.iter().any(|it| it.path == dir.path))
                };
                let installed = match (&old, lock.get(&row.name).map(is_ours).transpose()?) {
                    (Some(old), Some(true)) => old,
                    _ if on_disk.is_vacant() => &*pin,
                    _ => {
                        return Err(fault!(
                            "{path} is there already, and is not in the lock; move it away first"
                        ));
                    }
                };
                let plan =
                    Replacement::plan(&Fetcher::default(), installed, &on_disk, Some(package))?;
                plan.authorize(&project, &on_disk, args.force)?;
                writer.stage(&on_disk, Some(package), &plan.kept)?;
                row.changed = true;
            }
            row.paths.push(path);
        }
        lock.set(pin, package)?;
        added.push(row);
    }
    for row in &added {
        terminal::tell(&risks::text(&format!("What {} can run:", row.source), &row.risks));
    }
    if !args.consent.yes {
        let running = added.iter().filter(|row| row.risks.is_automatic());
        args.run.ask(&running.map(|row| &row.name).collect::<Vec<_>>())?;
    }
    let is_first = project.ensure_lock_exists().is_err();
    writer.commit(&lock)?;
    if is_first {
        terminal::tell(&format!("Made the lock {}\n", visible(&label(lock.path()))));
    }

    for (pin, _, listing) in &fetched {
        sources::cache_status(pin, listing);
    }
    added.iter().flat_map(|row| &row.warnings).for_each(terminal::warn);
    args.remote.output.print_skills(&added, text)?;
    Ok(ExitStatus::Success)
}

/// The lock records that the old pin was accepted, so only what differs from it needs consent.
fn risks_since(old: Option<&Pin>, pin: &Pin, package: &Package) -> Risks {
    if old.is_some_and(|old| old.digest == pin.digest) {
        return Risks::default();
    }
    let before = old.and_then(|old| Fetcher::default().package(old, &[]).ok());
    risks_between(&pin.skill.name, before.as_ref(), package)
}

fn matches_pin(on_disk: &DiskCopy, pin: &Pin) -> Result<bool> {
    let bare = || on_disk.package_without(is_local).map(|it| it.map(|it| it.digest()));
    Ok(on_disk.digest() == Some(pin.digest) || bare()? == Some(pin.digest))
}

/// Resolves `skill` to a pin, and downloads its package. An existing pin's hosts are kept.
fn fetch(skill: &Reference, lock: &Lock, remote: &Remote) -> Result<(Pin, Package, ListingDetail)> {
    let client = remote.client_for(skill)?;
    let plain = Reference { registry: None, ..skill.at(None) };
    let entry = lock.get(skill.name.as_str());
    let old = entry.and_then(|entry| entry.pin.as_ref());
    let old = old.filter(|old| old.skill == plain && old.registry == client.address);
    if let (Some(entry), None) = (entry, old) {
        let from = entry.pin.as_ref().map_or_else(|| entry.origin(), Pin::url);
        let moved = entry.pin.as_ref().filter(|pin| pin.skill == plain);
        let moved = moved.map_or("", |_| ", or edit the address there if the registry has moved");
        let name = &entry.name;
        return Err(fault!("the lock already has {name} from {from}; remove that first{moved}"));
    }

    let kept = old.filter(|_| skill.version.is_none());
    let (listing, version) = client.resolve(&kept.map_or_else(|| skill.clone(), Pin::by_digest))?;
    let is_new = old.is_none_or(|old| Some(old.digest) != version.digest);
    if let Some(reason) = version.yanked.as_ref().filter(|_| is_new) {
        return Err(fault!("{plain}@{} has been yanked: {reason}", version.number));
    }
    if let Some(latest) = kept.and_then(|kept| kept.newer_in(&listing)) {
        let (name, latest) = (&skill.name, latest.number);
        terminal::warn(format_args!(
            "{name} stays pinned; `skillpin update {name}` reviews version {latest}"
        ));
    }
    let pin = Pin {
        registry: client.address.clone(),
        skill: plain,
        version: kept.and_then(|kept| kept.version).or(Some(version.number)),
        digest: client.digest_of(skill, &version)?,
        hosts: old.map(|old| old.hosts.clone()).unwrap_or_default(),
    };
    let package = pin.verify_and_cache(client.package(skill, pin.digest)?)?;
    Ok((pin, package, listing))
}

/// The hosts from `--host`, or else the detected ones, or else the placeholder for the shared
/// folder.
fn hosts_for(project: &Project, lock: &Lock, named: &[HostId]) -> BTreeSet<HostId> {
    if !named.is_empty() {
        return named.iter().copied().collect();
    }
    let mut hosts = project.default_hosts(lock);
    if hosts.is_empty() {
        terminal::tell(&format!(
            "No host shows a sign here, so skills go to {SHARED_FOLDER}, which most hosts read. \
             For Claude Code, Kiro or Soma, pass --host.\n"
        ));
        hosts.insert(HostId::SkillsCli);
    }
    hosts
}

fn describe(pin: &Pin, package: &Package) -> Added {
    let host_errors = report::host_errors(&check_package(&pin.skill.name, package), &pin.hosts);
    Added {
        name: pin.skill.name.to_string(),
        source: pin.reference().to_string(),
        version: pin.version,
        digest: pin.digest,
        hosts: pin.hosts.clone(),
        paths: Vec::new(),
        changed: false,
        risks: Risks::default(),
        warnings: host_errors.iter().map(|error| format!("{}: {error}", pin.skill.name)).collect(),
    }
}

fn text(row: &Added) -> String {
    let (style, word) = if row.changed { (GOOD, "added") } else { (FAINT, "unchanged") };
    format!(
        "{style}{word}{style:#} {} {FAINT}{}{FAINT:#}\n  in {}, for {}\n",
        row.source,
        row.digest,
        visible(&in_words(&row.paths)),
        in_words(row.hosts.iter().map(|host| host.label()))
    )
}
