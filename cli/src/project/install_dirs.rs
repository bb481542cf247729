//! Finds the folders that a skill is installed in, or should be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use skillpin_core::{Folders, HostId};

use super::lock::{Entry, Lock, Pin};
use super::{Project, Scope, read_single_file_skill, skills_in};
use crate::system::disk;

/// The `skills` CLI installs into these for three of its agents, but projects also keep their own
/// sources in them.
const PLAIN_FOLDERS: [&str; 3] = ["skills", "agent/skills", "data/skills"];

/// The folder of one installed copy of a skill. Several hosts may share it.
#[derive(Clone)]
pub struct InstallDir {
    /// Symlinks are resolved, except in the last component.
    pub path: PathBuf,
    pub hosts: BTreeSet<HostId>,
    /// Symlinks to `path`, through which some of the hosts read it.
    pub links: Vec<PathBuf>,
}

/// A host's skill folders. A host that has none, because skills are uploaded to it, uses the shared
/// one.
pub fn host_folders(host: HostId) -> Folders {
    host.folders().or(HostId::SkillsCli.folders()).expect("the skills CLI has folders")
}

/// The path `~/relative` of `host`, or where the host's variable has moved it.
pub fn in_home(host: HostId, home: &Path, relative: &str) -> PathBuf {
    let moved = || {
        let (variable, replaced) = host_folders(host).moved_by?;
        let rest = Path::new(relative).strip_prefix(replaced).ok()?;
        let folder = PathBuf::from(env::var_os(variable).filter(|it| !it.is_empty())?);
        let folder = folder.strip_prefix("~").map_or(folder.clone(), |inside| home.join(inside));
        Some(disk::resolve(&folder).ok()?.components().chain(rest.components()).collect())
    };
    moved().unwrap_or_else(|| home.join(relative))
}

impl Project {
    fn path_for(&self, host: HostId, relative: &str) -> PathBuf {
        match self.scope {
            Scope::User => in_home(host, &self.root, relative),
            Scope::Project => self.root.join(relative),
        }
    }

    /// Whether `path` is in one of the hosts' skill folders here.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let mut folders = HostId::ALL.iter().flat_map(|host| self.folders_of(*host));
        folders.any(|folder| path.starts_with(folder))
    }

    /// The hosts whose marker files or folders exist here.
    pub fn hosts_in_use(&self) -> BTreeSet<HostId> {
        self.detect_hosts(|sign| sign.exists())
    }

    /// The hosts to install for when none is given: those in the lock, and those that are detected.
    ///
    /// Folders that Skillpin itself created do not count as markers. In a fresh clone, the lock may
    /// be the only evidence of a host.
    pub fn default_hosts(&self, lock: &Lock) -> BTreeSet<HostId> {
        let home = |host: &HostId| self.folders_of(*host).next();
        let pins = lock.entries().iter().filter_map(|entry| entry.pin.as_ref());
        let mut hosts: BTreeSet<_> = pins.flat_map(|pin| pin.hosts.clone()).collect();
        let made: Vec<_> = hosts.iter().filter_map(home).collect();
        hosts.extend(
            self.detect_hosts(|sign| sign.exists() && !made.iter().any(|it| it.starts_with(sign))),
        );
        // Drop the placeholder host once a real one uses the shared folder.
        let shared = home(&HostId::SkillsCli);
        if hosts.iter().any(|host| *host != HostId::SkillsCli && home(host) == shared) {
            hosts.remove(&HostId::SkillsCli);
        }
        hosts
    }

    fn detect_hosts(&self, counts: impl Fn(&Path) -> bool) -> BTreeSet<HostId> {
        let shows = |host: &HostId| {
            let signs = host.folders().map_or(&[][..], |it| it.signs);
            signs.iter().any(|sign| counts(&self.path_for(*host, sign)))
        };
        HostId::ALL.iter().copied().filter(shows).collect()
    }

    /// The folders that a host reads here. Skills are installed in the first.
    fn folders_of(&self, host: HostId) -> impl Iterator<Item = PathBuf> {
        let Folders { project, user, .. } = host_folders(host);
        let folders = if self.scope == Scope::User { user } else { project };
        folders.iter().map(move |folder| self.path_for(host, folder))
    }

    /// The folders to install the skill `name` in, for these hosts.
    pub fn install_dirs_for(
        &self,
        name: &str,
        hosts: &BTreeSet<HostId>,
    ) -> Result<Vec<InstallDir>> {
        let first = |host: &HostId| self.folders_of(*host).next().map(|it| (it, [*host].into()));
        merge(name, hosts.iter().filter_map(first))
    }

    /// An entry's install folders. If the lock lists no hosts, the existing copies are searched
    /// for.
    pub fn install_dirs(&self, entry: &Entry) -> Result<Vec<InstallDir>> {
        match &entry.pin {
            Some(pin) => self.install_dirs_of(pin),
            None => self.search(&entry.folder, self.plain_folders().collect()),
        }
    }

    /// A pin's install folders. Those are never among the project's own sources.
    pub fn install_dirs_of(&self, pin: &Pin) -> Result<Vec<InstallDir>> {
        match pin.hosts.is_empty() {
            true => self.search(&pin.folder(), BTreeSet::new()),
            false => self.install_dirs_for(&pin.folder(), &pin.hosts),
        }
    }

    /// Gives the pin of another tool's entry the hosts that read its copies, if recording them
    /// would lead to exactly those copies again.
    pub fn take_over(&self, entry: &Entry, pin: Pin) -> Result<Pin> {
        let found = self.install_dirs_of(&pin)?;
        let hosts = found.iter().flat_map(|dir| dir.hosts.iter().copied()).collect();
        let paths =
            |dirs: &[InstallDir]| dirs.iter().map(|dir| dir.path.clone()).collect::<Vec<_>>();
        let is_same = paths(&self.install_dirs_for(&entry.folder, &hosts)?) == paths(&found);
        Ok(if is_same { Pin { hosts, ..pin } } else { pin })
    }

    /// The existing copies in the hosts' folders, or else in `others`, or else the shared folder.
    fn search(&self, name: &str, others: BTreeSet<PathBuf>) -> Result<Vec<InstallDir>> {
        for folders in [self.agent_folders(), others] {
            let found = self.found_in(name, &folders)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        self.install_dirs_for(name, &[HostId::SkillsCli].into())
    }

    /// Removes a host's skills folder and its parents while they are empty. A folder that a host
    /// reaches through a symlink stays, since the symlink would break.
    pub(super) fn prune(&self, folder: &Path) {
        let folders: Vec<_> = HostId::ALL.iter().flat_map(|host| self.folders_of(*host)).collect();
        let leads_here = |it: &PathBuf| disk::resolve(it).is_ok_and(|real| real == folder);
        if folders.iter().filter(|it| leads_here(it)).all(|it| it == folder) {
            let inside = |it: &&Path| *it != self.root && it.starts_with(&self.root);
            let _ = folder.ancestors().take_while(inside).try_for_each(fs::remove_dir);
        }
    }

    /// The skills that a supported host would find here, and that are not in the lock.
    pub fn unpinned(&self, lock: &Lock) -> Result<Vec<InstallDir>> {
        let mut pinned = BTreeSet::new();
        for entry in lock.entries() {
            pinned.extend(
                self.install_dirs(entry)?.iter().filter_map(|it| disk::resolve(&it.path).ok()),
            );
        }
        let has_fields =
            |file: &Path| read_single_file_skill(file).is_ok_and(|text| text.is_some());
        let mut names = BTreeSet::new();
        for &host in HostId::ALL {
            for folder in self.folders_of(host) {
                let skills = skills_in(&folder, host_folders(host)).into_iter();
                let skills = skills.filter(|skill| skill.is_dir() || has_fields(skill));
                names
                    .extend(skills.filter_map(|it| it.strip_prefix(&folder).ok().map(disk::label)));
            }
        }
        let (folders, mut found) = (self.known_folders(), Vec::new());
        for name in names {
            found.extend(self.found_in(&name, &folders)?);
        }
        let is_covered = |real: PathBuf| real.ancestors().any(|folder| pinned.contains(folder));
        found.retain(|dir| disk::resolve(&dir.path).is_ok_and(|real| !is_covered(real)));
        Ok(found)
    }

    /// The copies of `name` in these folders, each with the detected hosts that read it.
    fn found_in(&self, name: &str, folders: &BTreeSet<PathBuf>) -> Result<Vec<InstallDir>> {
        let in_use = self.hosts_in_use();
        let with_readers = |folder: &PathBuf| {
            let reads = |host: &HostId| self.folders_of(*host).any(|read| read == *folder);
            let readers: BTreeSet<_> = in_use.iter().copied().filter(reads).collect();
            (folder.clone(), if readers.is_empty() { [HostId::SkillsCli].into() } else { readers })
        };
        let holds = |folder: &&PathBuf| folder.join(name).symlink_metadata().is_ok();
        merge(name, folders.iter().filter(holds).map(with_readers))
    }

    pub(super) fn plain_folders(&self) -> impl Iterator<Item = PathBuf> {
        PLAIN_FOLDERS.iter().map(|folder| self.root.join(folder))
    }

    /// The supported hosts' skill folders that exist.
    fn known_folders(&self) -> BTreeSet<PathBuf> {
        HostId::ALL
            .iter()
            .flat_map(|host| self.folders_of(*host))
            .filter(|it| it.is_dir())
            .collect()
    }

    /// [`Self::known_folders`], and those of the `skills` CLI's other agents: `.AGENT/skills` and
    /// `.AGENT/*/skills`.
    pub(super) fn agent_folders(&self) -> BTreeSet<PathBuf> {
        let is_agent = |folder: &PathBuf| {
            folder
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes()[0] == b'.' && name != ".git")
        };
        let agents: Vec<_> = children(&self.root).filter(is_agent).collect();
        let inner = agents.iter().flat_map(|agent| children(agent)).filter(|it| !is_skills(it));
        let others = inner.chain(agents.clone()).map(|folder| folder.join("skills"));
        others.filter(|folder| folder.is_dir()).chain(self.known_folders()).collect()
    }
}

/// Keeps `.AGENT/skills/skills`, a skill called `skills`, from being taken for a folder of skills.
fn is_skills(folder: &Path) -> bool {
    folder.ends_with("skills")
}

pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Groups the folders that resolve to the same path, so that a symlinked copy appears once.
fn merge(
    name: &str,
    folders: impl Iterator<Item = (PathBuf, BTreeSet<HostId>)>,
) -> Result<Vec<InstallDir>> {
    let mut wanted: BTreeMap<PathBuf, BTreeSet<HostId>> = BTreeMap::new();
    for (folder, hosts) in folders {
        wanted.entry(disk::resolve(&folder)?.join(name)).or_default().extend(hosts);
    }
    let mut dirs = BTreeMap::new();
    for (path, hosts) in &wanted {
        let real = disk::resolve(path).ok().filter(|real| wanted.contains_key(real));
        let real = real.unwrap_or(path.clone());
        let new = InstallDir { path: real.clone(), hosts: BTreeSet::new(), links: Vec::new() };
        let dir = dirs.entry(real).or_insert(new);
        dir.hosts.extend(hosts);
        dir.links.extend((*path != dir.path).then(|| path.clone()));
    }
    Ok(dirs.into_values().collect())
}
