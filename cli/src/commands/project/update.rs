//! `skillpin update`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result, ensure};
use indexmap::IndexSet;
use serde::Serialize;
use skillpin_core::Digest;

use crate::client::RegistryArg;
use crate::client::cache::Kept;
use crate::commands::args::RunConsent;
use crate::project::lock::{Entry, Lock, Source};
use crate::project::{DiskCopy, ScopeArg, Writer};
use crate::system::exit::{ExitStatus, Fault, fault};
use crate::system::terminal::{self, Consent, Output, count, in_words};
use crate::upstream::update::{Change, Context, PinUpdate, Preview};
use crate::upstream::{Fetcher, Newcomer, Sets, log};

pub const EXAMPLES: &str = "  \
  skillpin update                             Review every newer version, and confirm
  skillpin update draft-notes --dry-run       Only the preview, which has an ID
  skillpin update --yes --expect 3f9a1c2e7b40 Apply that preview, or fail";

/// Review newer versions and update the pins
///
/// Exactly the digests in the preview are installed. If a source, the lock or a folder has changed
/// since the preview, nothing is. Local files such as .env are kept. Skills with local edits are
/// skipped. With --yes alone, so is a version that newly runs something by itself. Skills that have
/// joined or left a set are added or removed in the same way.
#[derive(clap::Args)]
pub struct Args {
    /// Only these skills or sets
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Show the preview and change nothing
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// Fail with a conflict unless the preview has this ID, from an earlier --dry-run
    #[arg(long, value_name = "ID", value_parser = preview_id)]
    expect: Option<String>,
    /// List and then discard local edits
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    run: RunConsent,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Receipt<'a> {
    /// A hash of the current pins, the new digests and the state of each folder.
    id: &'a str,
    applied: bool,
    skills: &'a [Preview],
}

const ID_DIGITS: usize = 12;

fn preview_id(text: &str) -> Result<String> {
    let is_id = text.len() == ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(is_id, "an ID is the {ID_DIGITS} hex digits that `update --dry-run` prints");
    Ok(text.to_ascii_lowercase())
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    if !args.dry_run {
        Writer::open(&project)?;
    }
    let mut fetcher = Fetcher::default();
    let guard = project.lock_shared()?;
    let lock = fetcher.settled_lock(&project)?;
    let mut entries = lock.select(&args.names)?;
    entries.retain(|entry| {
        let notice = |why| format!("Passed over {}: {why}.\n", terminal::visible(&entry.name));
        entry.why_left_alone().map(|why| terminal::tell(&notice(why))).is_none()
    });
    fetcher.expect(entries.iter().copied());
    let (policy, sets) = (&project.policy()?, &Sets::ask(&lock, &entries)?);
    let context = Context {
        project: &project,
        lock: &lock,
        policy,
        fetcher: &fetcher,
        sets,
        force: args.force,
    };
    let (mut previews, mut exit) = preview(&context, &entries, &args)?;
    drop(guard);
    check_logs(&lock, &entries, &mut previews, &mut exit)?;
    let states: String = previews.iter().map(|preview| preview.planned.state()).collect();
    let id = format!("{:.ID_DIGITS$}", Digest::of(states.as_bytes()).hex());
    if let Some(expected) = args.expect.as_ref().filter(|expected| **expected != id) {
        return Err(fault!(
            "conflict: a source, the lock or a folder has changed since the preview {expected}; \
             nothing was changed"
        ));
    }

    // --yes is given before the preview is seen, unless --expect shows that it has been.
    if args.consent.yes && args.expect.is_none() && !args.run.allow_run {
        for preview in previews.iter_mut().filter(|it| it.risks.is_automatic()) {
            preview.skipped.get_or_insert(format!(
                "the new version of {} runs something new by itself; pass --allow-run to accept that",
                preview.name
            ));
        }
    }

    keep_following(&mut previews, &context);

    let mut shown: String = previews.iter().map(Preview::text).collect();
    let (ready, skipped): (Vec<_>, Vec<_>) = previews.iter().partition(|it| it.skipped.is_none());
    shown += &match ready.len() {
        0 if exit == ExitStatus::Success && skipped.is_empty() => {
            "Every pin is up to date.\n".into()
        }
        0 => String::new(),
        skills => format!("Preview {id}: {} to update.\n", count(skills, "skill")),
    };
    let go_on = !args.dry_run && !ready.is_empty();
    if !args.output.is_json() {
        terminal::print(&shown)?;
    } else if go_on && !args.consent.yes {
        terminal::tell(&shown);
    }
    for why in skipped.iter().filter_map(|it| it.skipped.as_ref()).filter(|_| !args.dry_run) {
        exit.worsen(ExitStatus::report(&fault!("{why}")));
    }
    let result = if go_on { apply(&context, &ready, &args) } else { Ok(()) };
    let applied = go_on && result.is_ok();
    args.output.print(&Receipt { id: &id, applied, skills: &previews }, |_| {
        ready.iter().filter(|_| applied).map(|it| it.receipt()).collect()
    })?;
    result.map(|()| exit)
}

/// Previews each update. A failure is reported, and does not stop the other skills.
fn preview(
    context: &Context<'_>,
    entries: &[&Entry],
    args: &Args,
) -> Result<(Vec<Preview>, ExitStatus)> {
    let (mut previews, mut exit) = (Vec::new(), ExitStatus::Success);
    let mut names: IndexSet<_> = entries.iter().map(|entry| entry.name.clone()).collect();
    for Newcomer { set, source, .. } in
        context.sets.newcomers(context.lock).filter(|it| it.is_meant_by(&args.names))
    {
        let (name, source) = (source.skill.name.to_string(), Source::Registry(source));
        match context.lock.get(&name).filter(|entry| !entry.source.has_place_of(&source)) {
            Some(other) => exit.worsen(ExitStatus::report(&fault!(
                "{set} has {source}, and the lock already has {name} from {}; remove that first",
                other.source.address()
            ))),
            None => drop(names.insert(name)),
        }
    }
    let results = terminal::in_parallel("Asking", &Vec::from_iter(names), |name| {
        let planned = PinUpdate::plan(context, name);
        let preview = planned.and_then(|it| it.map(|it| Preview::of(context, it)).transpose());
        preview.with_context(|| format!("cannot update {name}"))
    })?;
    for result in results {
        match result {
            Ok(preview) => previews.extend(preview),
            Err(error) => exit.worsen(ExitStatus::report(&error)),
        }
    }
    Ok((previews, exit))
}

/// Checks the log of each registry that was asked, even if it has nothing new. A log that is wrong
/// stops the command, and one that cannot be read holds back only its own registry's skills.
fn check_logs(
    lock: &Lock,
    entries: &[&Entry],
    previews: &mut Vec<Preview>,
    exit: &mut ExitStatus,
) -> Result<()> {
    let fetched = previews.iter_mut().filter(|it| it.package.is_some());
    let mut registries = log::by_registry(fetched.map(|it| &mut it.planned.new));
    for source in entries.iter().filter_map(|entry| entry.source.registry()) {
        registries.entry(source.address.clone()).or_default();
    }
    let mut unchecked = Vec::new();
    for (address, pins) in registries {
        // A registry that is down has been reported for each of its skills.
        let is_reported = pins.is_empty() && *exit == ExitStatus::Failure;
        match log::prove(&RegistryArg::default().client_for(&address)?, lock, pins) {
            Err(error) if error.is::<Fault>() => return Err(error),
            Err(error) => {
                if !is_reported {
                    exit.worsen(ExitStatus::report(&error));
                }
                unchecked.push(address);
            }
            Ok(()) => {}
        }
    }
    previews.retain(|preview| {
        preview.planned.new.source.registry().is_none_or(|it| !unchecked.contains(&it.address))
    });
    Ok(())
}

/// The lock knows a set only through its members, so the last ones stay until another can be added.
fn keep_following(previews: &mut [Preview], Context { lock, sets, .. }: &Context<'_>) {
    let mut pins: BTreeMap<_, _> =
        lock.entries().iter().filter_map(|it| Some((&it.name, it.pin.as_ref()?))).collect();
    pins.extend(
        previews.iter().filter(|it| it.skipped.is_none()).map(|it| (&it.name, &it.planned.new)),
    );
    let followed: BTreeSet<_> = pins.values().flat_map(|pin| pin.sets.clone()).collect();
    for preview in previews {
        let Some(old) = &preview.planned.old else { continue };
        let has_members =
            |set| old.source.registry().is_some_and(|it| sets.has_members(&it.address, set));
        if let Some(set) = old.sets().find(|set| !followed.contains(*set) && has_members(*set)) {
            let why = format!("{} stays until another skill of {set} can be added", preview.name);
            preview.skipped.get_or_insert(why);
        }
    }
}

fn apply(context: &Context<'_>, previews: &[&Preview], args: &Args) -> Result<()> {
    let Context { project, fetcher, .. } = *context;
    // The project is not locked during the prompt, so everything is checked again after it.
    let running = in_words(previews.iter().filter(|it| it.risks.is_automatic()).map(|it| &it.name));
    let running = match &*running {
        "" => running,
        names => format!(", and let {names} run what is new without asking"),
    };
    args.consent.ask(&format!("Update {}{running}?", count(previews.len(), "skill")))?;
    let writer = Writer::open(project)?;
    let mut lock = project.lock()?;
    // Without a prompt no time has passed, so what has been fetched from a repository still holds.
    let (fresh, sets) = (Fetcher::default(), context.sets.ask_again(&lock)?);
    let asked = if args.consent.yes { fetcher } else { &fresh };
    let now = Context { lock: &lock, fetcher: asked, sets: &sets, ..*context };
    let confirm = |preview: &&Preview| preview.planned.confirm(&now);
    terminal::in_parallel("Confirming", previews, confirm)?.into_iter().collect::<Result<()>>()?;
    let (mut removed, mut emptied) = (Vec::new(), Vec::new());
    for preview @ Preview { planned, package, .. } in previews {
        let package = package.as_ref().map(Kept::get).transpose()?;
        for on_disk in &planned.copies {
            // Litter that appeared since the preview is not a conflict. Read the folder again to
            // keep it.
            let plan = preview.replacement(fetcher, &DiskCopy::read(&on_disk.path)?)?;
            plan.authorize(project, on_disk, args.force)?;
            let is_adopted = planned.old.is_none() && !on_disk.is_vacant();
            if !is_adopted && (package.is_some() || on_disk.fingerprint.is_some()) {
                writer.stage(on_disk, package.as_deref(), &plan.kept)?;
            }
        }
        match package {
            Some(package) => lock.set(&planned.new, &package)?,
            None if planned.change == Change::Regrouped => lock.set_use(&planned.new)?,
            None => {
                for dir in project.install_dirs_of(&planned.new)? {
                    for link in &dir.links {
                        writer.stage(&DiskCopy::read(link)?, None, &BTreeSet::new())?;
                    }
                    emptied.extend(dir.links.into_iter().chain([dir.path]));
                }
                lock.remove(&preview.name);
                removed.push(&preview.name);
            }
        }
    }
    lock.release_needs(|name| removed.contains(&name))?;
    writer.commit_and_prune(&lock, &emptied)?;
    previews.iter().for_each(|preview| preview.planned.remember());
    Ok(())
}
