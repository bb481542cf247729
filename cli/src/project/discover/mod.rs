//! The skills that agent hosts would find from the working folder.

mod found;
mod lists;
mod locks;
mod scan;
mod settings;
mod trigger;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use found::Found;
use indexmap::IndexMap;
pub use lists::{Sighting, skill_lists};
pub use locks::{Admission, Locks};
use rayon::prelude::*;
use scan::SkillsDir;
use serde::Serialize;
use skillpin_core::{HostId, Namesakes};

use super::{Project, Scope, host_folders};
use crate::project;
use crate::system::disk::{self, label};
use crate::system::terminal;

pub struct Discovery {
    /// Project skills first, then the user's.
    pub skills: Vec<Found>,
    pub conflicts: Vec<Conflict>,
    /// For each host that was asked about, the skills in its folders, in the order that it reads them.
    pub sightings: BTreeMap<HostId, Vec<Sighting>>,
}

/// Skills that share a name, and the hosts that find them all.
#[derive(Serialize)]
pub struct Conflict {
    pub name: String,
    pub paths: Vec<String>,
    /// The path that shadows the others. `None` if the host has no known order of precedence.
    pub winner: Option<String>,
    pub hosts: Vec<HostId>,
}

/// Finds the skills for `hosts`. If that is empty, the hosts are detected in the project and the
/// home folder.
pub fn discover(hosts: &[HostId]) -> Result<Discovery> {
    let (here, home) = (disk::resolve(Path::new("."))?, project::home()?);
    let mut hosts: BTreeSet<_> = hosts.iter().copied().collect();
    if hosts.is_empty() {
        hosts = Project::user()?.hosts_in_use();
        hosts.extend(project::ancestors(&here).flat_map(|base| Project::at(base).hosts_in_use()));
    }
    let skills_dirs: Vec<(HostId, SkillsDir)> = (hosts.iter())
        .flat_map(|&host| {
            scan::skills_dirs(host, &here, &home).into_iter().map(move |it| (host, it))
        })
        .collect();
    let mut candidates = Vec::new();
    for (host, dir) in &skills_dirs {
        let paths = project::skills_in(&dir.path, host_folders(*host));
        candidates.extend(paths.into_iter().map(|path| (*host, dir, path)));
    }

    let distinct: IndexMap<_, _> = candidates.iter().map(|(_, dir, path)| (path, *dir)).collect();
    let read = |(path, dir): (&PathBuf, &SkillsDir)| {
        let found = Found::read(path, dir, shown(path, dir, &here));
        let found = found.inspect_err(|error| terminal::warn(format_args!("{error:#}"))).ok()??;
        Some((found.on_disk.clone(), found))
    };
    let skills: Vec<_> = Vec::from_iter(distinct).into_par_iter().filter_map(read).collect();
    let mut skills: IndexMap<_, _> = skills.into_iter().collect();

    let (mut conflicts, mut locks) = (Vec::new(), Locks::default());
    let mut sightings = BTreeMap::<_, Vec<_>>::new();
    for &host in &hosts {
        let sighted = sightings.entry(host).or_default();
        let denied = scan::denied(host, &here, &home);
        let (mut by_name, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        for (_, dir, path) in candidates.iter().filter(|(by, ..)| *by == host) {
            let Some((index, _, skill)) = skills.get_full_mut(path) else { continue };
            let reason = skip_reason(host, dir, skill, &denied);
            if reason.is_some() || !seen.contains(&disk::resolve(path)?) {
                sighted.push(Sighting::new(path, dir, &here));
            }
            if let Some(reason) = reason {
                skill.passed_over.insert(host, reason);
            } else if seen.insert(disk::resolve(path)?) {
                skill.loadable = true;
                by_name.entry(skill.name.clone()).or_default().push(index);
            }
        }
        for (name, indices) in by_name {
            let namesakes: Vec<_> = indices.iter().map(|&index| &skills[index]).collect();
            let mut winner = None;
            if namesakes.len() > 1 && !locks.are_copies_of_one_entry(&namesakes) {
                winner = winner_of(host, &namesakes).map(|skill| skill.path.clone());
                let paths = namesakes.iter().map(|skill| skill.path.clone()).collect();
                record(
                    &mut conflicts,
                    Conflict { name, paths, winner: winner.clone(), hosts: vec![host] },
                );
            }
            for index in indices {
                let skill = &mut skills[index];
                match winner.as_ref().filter(|winner| **winner != skill.path) {
                    Some(by) => drop(skill.passed_over.insert(host, format!("shadowed by {by}"))),
                    None => skill.loaded_by.push(host),
                }
            }
        }
    }
    let mut skills: Vec<_> = skills.into_values().collect();
    skills.retain(|skill| skill.loadable || !skill.passed_over.is_empty());
    skills.sort_by_key(|it| (it.scope, it.name.clone(), std::cmp::Reverse(it.base.clone())));
    Ok(Discovery { skills, conflicts, sightings })
}

/// Why `host` does not load a skill in one of its folders. `None` if it does.
fn skip_reason(host: HostId, dir: &SkillsDir, skill: &Found, denied: &[String]) -> Option<String> {
    let mut parts = skill.on_disk.strip_prefix(&dir.path).unwrap_or(&skill.on_disk).iter();
    if dir.unread {
        let folder = label(dir.path.strip_prefix(&dir.base).ok()?);
        Some(format!("~/{folder} is silently not loaded; use ~/{}", host_folders(host).user[0]))
    } else if host == HostId::Soma && parts.any(|part| part.as_encoded_bytes()[0] == b'_') {
        Some("hidden by the `_` in its path".into())
    } else if host == HostId::ClaudeCode && parts.all(|part| part.eq_ignore_ascii_case("synced")) {
        Some("the folder name `synced` is reserved".into())
    } else if denied.contains(&skill.name) {
        Some("named in `skills.deny` of .soma/settings.json".into())
    } else {
        skill.rejection(host)
    }
}

fn winner_of<'a>(host: HostId, namesakes: &[&'a Found]) -> Option<&'a Found> {
    match host_folders(host).namesakes {
        Namesakes::ProjectWins => namesakes.first().copied(),
        // Claude Code goes by the folder's name, and loads both if that differs.
        Namesakes::UserWins
            if namesakes
                .iter()
                .all(|it| it.on_disk.file_name() == namesakes[0].on_disk.file_name()) =>
        {
            namesakes.iter().find(|skill| skill.scope == Scope::User).copied()
        }
        _ => None,
    }
}

/// Adds a conflict, merging it with the same conflict on other hosts.
fn record(conflicts: &mut Vec<Conflict>, new: Conflict) {
    match conflicts.iter_mut().find(|it| it.paths == new.paths && it.winner == new.winner) {
        Some(same) => same.hosts.extend(new.hosts),
        None => conflicts.push(new),
    }
}

fn shown(path: &Path, dir: &SkillsDir, here: &Path) -> String {
    let Ok(inside) = path.strip_prefix(&dir.base).map(label) else { return label(path) };
    let up = || here.strip_prefix(&dir.base).map_or(0, |below| below.iter().count());
    if dir.scope == Scope::User { format!("~/{inside}") } else { "../".repeat(up()) + &inside }
}
