//! `skillpin remove`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::slice;

use anyhow::{Result, ensure};
use serde::Serialize;
use skillpin_api::SetRef;
use skillpin_core::HostId;

use crate::commands::args::host_ids;
use crate::project::lock::{Entry, Lock};
use crate::project::{DiskCopy, InstallDir, Project, ScopeArg, Writer};
use crate::system::disk;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, GOOD, Output, in_words, visible};
use crate::upstream::{Fetcher, Replacement, needs};

pub const EXAMPLES: &str = "  \
  skillpin remove draft-notes                 Its folders and its pin
  skillpin remove draft-notes --host kiro     Only for one host
  skillpin remove @acme/+starter              What that set brought";

/// Uninstall skills and remove them from the lock
///
/// It also removes the links that `add --link` made, and never what they lead to.
#[derive(clap::Args)]
pub struct Args {
    /// A skill's name or @publisher/name; or @publisher/+set or @publisher, for the skills that only
    /// it brought
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    /// Remove only this host's copy; may be repeated
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = host_ids())]
    hosts: Vec<HostId>,
    /// List and then discard local edits, and local files such as .env
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Removed {
    name: String,
    paths: Vec<String>,
    /// The hosts that it is still pinned for.
    remaining_hosts: Vec<HostId>,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    let writer = Writer::open(&project)?;
    let mut lock = project.lock()?;
    let (mut removed, mut emptied, mut links, mut locked) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for name in &args.names {
        let is_locked = lock.select(slice::from_ref(name)).is_ok();
        match if is_locked { Vec::new() } else { writer.links(name, &args.hosts)? } {
            found if found.is_empty() => locked.push(name.clone()),
            found => {
                let paths = found.iter().map(|path| project.label(path)).collect();
                removed.push(Removed { name: name.clone(), paths, remaining_hosts: Vec::new() });
                links.extend(found);
            }
        }
    }
    let entries = if locked.is_empty() { Vec::new() } else { lock.select(&locked)? };
    let entries: Vec<Entry> = entries.into_iter().cloned().collect();
    let entries = leave_sets(&mut lock, entries, &args)?;
    for entry in &entries {
        let mut pin = entry.require_pin()?.clone();
        for host in &args.hosts {
            ensure!(pin.hosts.contains(host), "{} is not pinned for {host}", entry.name);
        }
        pin.hosts.retain(|host| !args.hosts.is_empty() && !args.hosts.contains(host));
        let staying = project.install_dirs_for(&entry.folder, &pin.hosts)?;
        let mut going = paths_of(&project.install_dirs(entry)?);
        going.retain(|path| !paths_of(&staying).contains(path));
        for source in going.extract_if(.., |path| entry.source.is_within(path)) {
            let note =
                format!("{} stays, since it is the skill's own source.", project.label(&source));
            terminal::tell(&format!("{}\n", visible(&note)));
        }

        let (fetcher, mut paths) = (Fetcher::default(), Vec::new());
        for path in &going {
            let on_disk = DiskCopy::read(path)?;
            if !path.is_symlink() {
                Replacement::plan(&fetcher, Some(entry), &on_disk, None)?
                    .authorize(&project, &on_disk, args.force)?;
            }
            if on_disk.fingerprint.is_some() {
                writer.stage(&on_disk, None, &BTreeSet::new())?;
                paths.push(project.label(path));
            }
        }
        // A remaining host whose symlink points to a removed folder gets a real copy.
        for InstallDir { path, .. } in &staying {
            if disk::resolve(path).is_ok_and(|real| going.contains(&real)) {
                let link = [DiskCopy::read(path)?];
                writer.stage(&link[0], Some(&fetcher.package(&pin, &link)?), &BTreeSet::new())?;
            }
        }
        emptied.extend(going);
        if pin.hosts.is_empty() {
            lock.remove(&entry.name);
        } else {
            lock.set_use(&pin)?;
        }
        removed.push(Removed {
            name: entry.name.clone(),
            paths,
            remaining_hosts: Vec::from_iter(pin.hosts),
        });
    }
    let gone = removed.iter().filter(|it| it.remaining_hosts.is_empty()).map(|it| it.name.as_str());
    tell_who_needs(&project, &mut lock, &gone.collect())?;
    links.iter().try_for_each(|path| writer.unlink(path))?;
    emptied.extend(links);
    writer.commit_and_prune(&lock, &emptied)?;
    args.output.print_skills(&removed, text)?;
    Ok(ExitStatus::Success)
}

/// Takes `entries` out of the sets that `args` names, and returns those that nothing else keeps.
fn leave_sets(lock: &mut Lock, entries: Vec<Entry>, args: &Args) -> Result<Vec<Entry>> {
    let named: BTreeSet<_> = args.names.iter().filter_map(|name| SetRef::parse(name)).collect();
    let (mut going, mut staying) = (Vec::new(), Vec::new());
    for entry in entries {
        let others: BTreeSet<_> =
            entry.sets().filter(|set| !named.contains(set)).cloned().collect();
        if !args.names.iter().any(|name| entry.is_called(name)) {
            staying.push((entry, others));
            continue;
        } else if !others.is_empty() && args.hosts.is_empty() {
            let sets = in_words(&others);
            terminal::warn(format_args!(
                "{} is in {sets}, so `update` will offer it again",
                visible(&entry.name)
            ));
        }
        going.push(entry);
    }
    // A skill that another needs stays only if that one does.
    loop {
        let is_unwanted = |(entry, others): &mut (Entry, BTreeSet<SetRef>)| {
            let is_going = |name: &String| going.iter().any(|it| it.name == *name);
            let pin = entry.pin.as_ref();
            others.is_empty()
                && pin.is_some_and(|pin| !pin.also_by_itself && pin.needed_by.iter().all(is_going))
        };
        let unwanted: Vec<_> =
            staying.extract_if(.., is_unwanted).map(|(entry, _)| entry).collect();
        if unwanted.is_empty() {
            break;
        }
        going.extend(unwanted);
    }
    for (entry, others) in staying {
        terminal::tell(&format!(
            "{} stays, since not only that set brought it.\n",
            visible(&entry.name)
        ));
        if let Some(pin) = entry.require_pin()?.in_sets(others).filter(|_| args.hosts.is_empty()) {
            lock.set_use(&pin)?;
        }
    }
    Ok(going)
}

/// Warns of each skill that needs one that is `gone`, and notes those that were added only for one.
fn tell_who_needs(project: &Project, lock: &mut Lock, gone: &BTreeSet<&str>) -> Result<()> {
    for pin in lock.entries().iter().filter_map(|entry| entry.pin.as_ref()) {
        let copies = DiskCopy::all(&project.install_dirs_of(pin)?).unwrap_or_default();
        let package = copies.iter().find_map(|it| it.package.as_ref());
        let needs: Vec<_> = package.into_iter().flat_map(needs::of).collect();
        let lost =
            in_words(gone.iter().filter(|name| needs.iter().any(|it| it.sibling() == Some(name))));
        if !lost.is_empty() {
            terminal::warn(visible(&format!("{} needs {lost}", pin.name)));
        }
    }
    for (name, needing) in lock.release_needs(|name| gone.contains(&**name))? {
        let note =
            format!("{name} was added for {}, and stays until you remove it.", in_words(needing));
        terminal::tell(&format!("{}\n", visible(&note)));
    }
    Ok(())
}

fn paths_of(dirs: &[InstallDir]) -> Vec<PathBuf> {
    dirs.iter().flat_map(|dir| dir.links.iter().chain([&dir.path])).cloned().collect()
}

fn text(row: &Removed) -> String {
    let mut text = format!("{GOOD}removed{GOOD:#} {}", visible(&row.name));
    if !row.paths.is_empty() {
        text += &format!(" from {}", visible(&in_words(&row.paths)));
    }
    if !row.remaining_hosts.is_empty() {
        let hosts = in_words(row.remaining_hosts.iter().map(|host| host.label()));
        text += &format!("; it stays for {hosts}");
    }
    text + "\n"
}
