//! `skillpin add`.

mod fetch;
mod link;
mod reasons;
mod siblings;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use fetch::{Fetched, Session};
use serde::Serialize;
use skillpin_core::{
    Digest, Finding, HostId, Risks, Rule, RuleSet, SHARED_FOLDER, Severity, SkillReport,
};

use crate::commands::args::{Choice, Remote, RunConsent, host_ids};
use crate::project::lock::{Entry, Lock, Pin};
use crate::project::{
    DiskCopy, Policy, Project, ScopeArg, SourceCheck, Writer, ensure_loads, is_local,
};
use crate::skill::convert::{check_package, risks_between};
use crate::skill::report::{self, risks};
use crate::system::disk::{self, label};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Consent, FAINT, GOOD, in_words, visible};
use crate::upstream::{Address, Fetcher, Replacement, log};

/// How many of one skill's findings are printed.
const FINDINGS_SHOWN: usize = 8;

pub const EXAMPLES: &str = "  \
  skillpin add owner/repo                             Choose from a GitHub repository's skills
  skillpin add https://example.com/team/skills.git#v2 --skill draft-notes
  skillpin add ../skills/draft-notes                  A folder or an archive
  skillpin add ../skills/draft-notes --link           Try it while you edit it
  skillpin add @acme/draft-notes                      A registry's latest version
  skillpin add @acme/draft-notes@3 --host codex       One version, for one host
  skillpin add @acme/+starter                         A set, or with @acme all of its skills";

/// Install skills and pin them in skills-lock.json
///
/// Either all the skills are added, or none is. A skill that is already pinned stays at its version
/// unless you name another. It prints what each skill can run, and asks before it adds one that
/// runs something by itself.
#[derive(clap::Args)]
pub struct Args {
    /// owner/repo, a git URL or a repository's page, each with an optional #REF; a folder or an
    /// archive; @publisher/name, with an optional @VERSION or @sha256:HEX; @publisher/+set; or
    /// @publisher
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    #[command(flatten)]
    choice: Choice,
    /// Install for this host; may be repeated [default: the hosts detected in the project]
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = host_ids())]
    hosts: Vec<HostId>,
    /// Also add the skills that these link to or depend on, without asking
    #[arg(long)]
    with_dependencies: bool,
    /// Link a folder that you are working on, instead of copying and pinning it
    #[arg(long)]
    link: bool,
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
    commit: Option<String>,
    digest: Digest,
    hosts: BTreeSet<HostId>,
    /// The skills for whose sake it was added.
    needed_by: BTreeSet<String>,
    /// The sets and publishers that brought it.
    sets: Vec<String>,
    paths: Vec<String>,
    /// Whether the lock or a folder has changed.
    changed: bool,
    warnings: Vec<String>,
    /// What it can run, and what the review finds, that an earlier pin did not have.
    risks: Risks,
    #[serde(skip)]
    label: String,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    // Parsed here, since clap's error would quote an address with its password.
    let addresses =
        args.sources.iter().map(|text| Address::parse(text)).collect::<Result<Vec<_>>>()?;
    let project = args.scope.project()?;
    let writer = Writer::open(&project)?;
    let (mut lock, policy, fetcher) = (project.lock()?, project.policy()?, Fetcher::default());
    let session = Session { lock: &lock, fetcher: &fetcher, remote: &args.remote };
    let Some((wanted, reasons)) = session.choose(&args.choice, addresses)? else {
        return Ok(ExitStatus::Success);
    };
    let mut fetched = session.fetch_all(&wanted)?;
    reasons.record(&session, &mut fetched);
    let needed =
        siblings::offer(&session, &mut fetched, args.with_dependencies || args.consent.yes)?;
    let mut folders = BTreeSet::new();
    for Fetched { pin, .. } in &fetched {
        ensure!(folders.insert(pin.folder()), "two of these skills are called {}", pin.name);
    }

    let hosts = hosts_for(&project, &lock, &args.hosts);
    for Fetched { pin, .. } in &mut fetched {
        if pin.hosts.is_empty() || !args.hosts.is_empty() {
            pin.hosts.extend(&hosts);
        }
    }
    if args.link {
        return link::run(&args, &project, writer, lock, &fetched).map(|()| ExitStatus::Success);
    }
    for (address, pins) in log::by_registry(fetched.iter_mut().map(|it| &mut it.pin)) {
        log::prove(&args.remote.registry.client_for(&address)?, &lock, pins)?;
    }
    let adder = Adder {
        project: &project,
        policy: &policy,
        fetcher: &fetcher,
        writer: &writer,
        force: args.force,
    };
    let staged = terminal::in_parallel("Adding", &fetched, |it| {
        adder.stage(it, lock.get(&it.pin.folder()))
    })?;
    let added = staged.into_iter().collect::<Result<Vec<_>>>()?;
    for row in &added {
        terminal::tell(&risks::text(&format!("What {} can run:", row.name), &row.risks));
        row.warnings.iter().for_each(|warning| terminal::warn(visible(warning)));
    }
    if !args.consent.yes {
        let running = added.iter().filter(|row| row.risks.is_automatic());
        args.run.ask(&running.map(|row| &row.name).collect::<Vec<_>>())?;
    }

    fetched.iter().try_for_each(|it| lock.set(&it.pin, &*it.package.get()?))?;
    for (name, needing) in needed {
        let pin = lock.get(&name).and_then(|entry| entry.pin.clone());
        if let Some(mut pin) = pin.filter(|pin| !pin.needed_by.is_empty()) {
            pin.needed_by.insert(needing);
            lock.set_use(&pin)?;
        }
    }
    let is_first = !project.has_lock();
    writer.commit(&lock)?;
    if is_first {
        terminal::tell(&format!("Made the lock {}\n", visible(&label(lock.path()))));
    }
    terminal::in_parallel("Adding", &fetched, |it| {
        it.check.clone().save(&SourceCheck::pin_key(&it.pin))
    })?;
    args.remote.output.print_skills(&added, text)?;
    Ok(ExitStatus::Success)
}

struct Adder<'a> {
    project: &'a Project,
    policy: &'a Policy,
    fetcher: &'a Fetcher,
    writer: &'a Writer<'a>,
    force: bool,
}

impl Adder<'_> {
    /// Checks one skill and stages its folders. `entry` is what the lock has under its name.
    fn stage(&self, fetched: &Fetched, entry: Option<&Entry>) -> Result<Added> {
        let (Self { project, fetcher, .. }, Fetched { pin, package, .. }) = (self, fetched);
        let (folder, old) = (pin.folder(), entry.and_then(|entry| entry.pin.as_ref()));
        let package = &*package.get()?;
        let report = check_package(&folder, package);
        self.policy.admit(&folder, package)?;
        ensure_loads(pin, &report)?;
        let mut row = describe(fetched, &report);
        row.changed = old != Some(pin);
        // The lock records that the old pin was accepted, so only what differs needs consent.
        if old.is_none_or(|old| old.digest != pin.digest) {
            let before = old.and_then(|old| fetcher.package(old, &[]).ok());
            row.risks = risks_between(&folder, before.as_ref(), package);
        }
        let ours = entry.map(|entry| project.install_dirs(entry)).transpose()?.unwrap_or_default();
        for dir in project.install_dirs_of(pin)? {
            let (on_disk, path) = (DiskCopy::read(&dir.path)?, project.label(&dir.path));
            if let Some(source) =
                pin.source.local_folder().filter(|source| dir.path.starts_with(source))
            {
                let source = label(&source);
                return Err(fault!(
                    "{path} is in the skill's own source, {source}; add it from another project"
                ));
            }
            // A link to the source is replaced. A folder that already has exactly the pinned files
            // is adopted as it is.
            let is_link = disk::resolve(&dir.path)
                .ok()
                .is_some_and(|real| Some(real) == pin.source.local_folder());
            if is_link {
                self.writer.stage(&on_disk, Some(package), &BTreeSet::new())?;
                row.changed = true;
            } else if !matches_pin(&on_disk, pin)? {
                let entry = entry.filter(|_| ours.iter().any(|it| it.path == dir.path));
                if entry.is_none() && !on_disk.is_vacant() {
                    return Err(fault!(
                        "{path} is there already, and is not in the lock; move it away first"
                    ));
                }
                let plan = Replacement::plan(fetcher, entry, &on_disk, Some(package))?;
                plan.authorize(project, &on_disk, self.force)?;
                self.writer.stage(&on_disk, Some(package), &plan.kept)?;
                row.changed = true;
            }
            row.paths.push(path);
        }
        Ok(row)
    }
}

fn matches_pin(on_disk: &DiskCopy, pin: &Pin) -> Result<bool> {
    let bare = || on_disk.package_without(is_local).map(|it| it.map(|it| it.digest()));
    Ok(on_disk.digest() == Some(pin.digest) || bare()? == Some(pin.digest))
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

fn describe(Fetched { pin, warnings, .. }: &Fetched, report: &SkillReport) -> Added {
    // A registry has refused errors, and shows the other findings on the skill's page.
    let is_shown = |it: &&Finding| {
        let is_risk = Rule::find(&it.rule).is_ok_and(|rule| rule.set() == RuleSet::Review);
        pin.source.files().is_some() && it.severity != Severity::Note && !is_risk
    };
    let mut findings: Vec<_> = (report.findings.iter().filter(is_shown))
        .map(|it| format!("{}: {} [{}]", risks::at(&it.place), it.message, it.rule))
        .collect();
    if findings.len() > FINDINGS_SHOWN + 1 {
        let more = findings.split_off(FINDINGS_SHOWN).len();
        findings.push(format!("`skillpin check` lists {more} more findings"));
    }
    let all =
        report::host_errors(report, &pin.hosts).into_iter().chain(findings).chain(warnings.clone());
    Added {
        name: pin.name.clone(),
        source: pin.source.to_string(),
        version: pin.source.version(),
        commit: pin.source.commit().map(Into::into),
        digest: pin.digest,
        hosts: pin.hosts.clone(),
        needed_by: pin.needed_by.clone(),
        sets: pin.sets.iter().map(ToString::to_string).collect(),
        paths: Vec::new(),
        changed: false,
        warnings: all.map(|warning| format!("{}: {warning}", pin.name)).collect(),
        risks: Risks::default(),
        label: pin.label(),
    }
}

fn text(row: &Added) -> String {
    let (style, word) = if row.changed { (GOOD, "added") } else { (FAINT, "unchanged") };
    let why =
        (!row.needed_by.is_empty()).then(|| format!(", which {} needs", in_words(&row.needed_by)));
    let why = why.or((!row.sets.is_empty()).then(|| format!(", from {}", in_words(&row.sets))));
    format!(
        "{style}{word}{style:#} {} {FAINT}{}{FAINT:#}{}\n  in {}, for {}\n",
        visible(&row.label),
        row.digest,
        visible(&why.unwrap_or_default()),
        visible(&in_words(&row.paths)),
        in_words(row.hosts.iter().map(|host| host.label()))
    )
}
