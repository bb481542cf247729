//! Changes a lock and its skill folders in one transaction, so a kill at any moment loses nothing.
//!
//! 1. Each folder change is staged next to the folder, under a name that records what it replaces.
//! 2. The lock is replaced atomically. This is the commit point.
//! 3. Each staged change that matches the lock is swapped in, and the others are deleted. Local
//!    files in the old folder, such as `.env`, are moved into the new one.
//!
//! Step 3 depends only on what is on disk, so every run starts with it, to recover from a crash.
//! A change that cannot be swapped in stays staged, and holds up only its own folder.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use skillpin_core::{Digest, Package};

use super::install_dirs::children;
use super::lock::{Lock, folder_name};
use super::{DiskCopy, Project, Scope, attributes};
use crate::system::disk::{self, At, TEMP_PREFIX, label, swap};
use crate::system::exit::fault;
use crate::system::terminal::{self, in_words};

/// The file in a stage that lists the local files to keep.
const KEPT: &str = "kept.json";

/// Holds the project's advisory lock in exclusive mode, and makes all changes to the project.
pub struct Writer<'a> {
    pub(super) project: &'a Project,
    _guard: File,
    /// The folders for which an earlier run's change is still staged.
    unfinished: Vec<PathBuf>,
}

/// The folders that step 3 did not change.
#[derive(Default)]
struct Left {
    /// The labels of those that changed after staging.
    conflicts: Vec<String>,
    failures: Vec<(PathBuf, Error)>,
}

/// A staged change: the folder `._skillpin~NAME~NEW~OLD`, with the new skill in its `new`
/// subfolder.
struct Stage {
    folder: PathBuf,
    name: String,
    /// The [`short_hash`] of the digest to install, or `none` for a removal.
    new: String,
    /// The [`short_hash`] of the fingerprint that the folder must still have to be replaced.
    old: String,
}

impl<'a> Writer<'a> {
    /// Waits for the advisory lock, then finishes or rolls back what a killed run left staged.
    pub fn open(project: &'a Project) -> Result<Self> {
        let guard = project.advisory_lock()?;
        // On Windows, taking a lock that this process already has waits for ever.
        if let Err(error) = guard.try_lock() {
            if let TryLockError::WouldBlock = error {
                terminal::tell("Waiting for another run of skillpin.\n");
            }
            guard.lock().at("lock", &project.root)?;
        }
        let mut writer = Self { project, _guard: guard, unfinished: Vec::new() };
        writer.ensure_inside(&disk::resolve(&project.lock)?)?;
        project
            .user_pins()
            .iter()
            .chain([&project.lock])
            .try_for_each(|it| disk::remove_temp_files(it))?;
        for (path, error) in writer.apply_staged(&project.lock()?)?.failures {
            terminal::warn(format_args!("{}: {error:#}", writer.not_finished(&path)));
            writer.unfinished.push(path);
        }
        Ok(writer)
    }

    /// Stages replacing `on_disk` with `package`, or removing it if that is `None`. `kept` lists
    /// the local files to move into the new folder.
    pub fn stage(
        &self,
        on_disk: &DiskCopy,
        package: Option<&Package>,
        kept: &BTreeSet<String>,
    ) -> Result<()> {
        self.ensure_inside(&on_disk.path)?;
        ensure!(!self.unfinished.contains(&on_disk.path), self.not_finished(&on_disk.path));
        package.map(|package| disk::ensure_writable(&on_disk.path, package)).transpose()?;
        let name = on_disk.path.file_name().unwrap_or_default().display();
        let (new, old) =
            (short_hash(package.map(Package::digest)), short_hash(on_disk.fingerprint));
        let stage = on_disk.path.with_file_name(format!("{TEMP_PREFIX}~{name}~{new}~{old}"));
        fs::create_dir_all(disk::parent(&stage)).at("create", disk::parent(&stage))?;
        fs::create_dir(&stage).at("create", &stage)?;
        let Some(package) = package else { return Ok(()) };
        if !kept.is_empty() {
            disk::write(&stage.join(KEPT), &serde_json::to_vec(kept)?)?;
        }
        disk::unpack(&stage.join("new"), package)?;
        // Read it back: a file system may normalise names, or ignore their case.
        let written = DiskCopy::read(&stage.join("new"))?.digest();
        ensure!(written == Some(package.digest()), "this file system cannot hold {name} as it is");
        Ok(())
    }

    /// Saves the lock, and swaps in what is staged.
    pub fn commit(self, lock: &Lock) -> Result<()> {
        self.commit_and_prune(lock, &[])
    }

    /// Like [`Self::commit`], and deletes the folders that `removed` leaves empty, since host
    /// detection would count them.
    pub fn commit_and_prune(self, lock: &Lock, removed: &[PathBuf]) -> Result<()> {
        lock.save()?;
        let Left { conflicts, failures } = self.apply_staged(lock)?;
        if lock.has_changed() {
            attributes::write(self.project, lock, &self.own_folders()?)?;
        }
        for path in removed {
            self.project.prune(disk::parent(path));
        }
        if let Some((path, error)) =
            failures.into_iter().find(|it| !self.unfinished.contains(&it.0))
        {
            return Err(error.context(self.not_finished(&path)));
        }
        match &conflicts[..] {
            [] => Ok(()),
            kept => Err(fault!("conflict: {} changed meanwhile, and is left", in_words(kept))),
        }
    }

    fn not_finished(&self, path: &Path) -> String {
        format!(
            "the change to {} is not finished; close any program that uses it, and run `skillpin install`",
            self.project.label(path)
        )
    }

    /// Step 3 above.
    fn apply_staged(&self, lock: &Lock) -> Result<Left> {
        let mut left = Left::default();
        for folder in self.own_folders()? {
            for stage in children(&folder).filter_map(Stage::read).collect::<Vec<_>>() {
                let path = folder.join(&stage.name);
                let mut finish = || {
                    if !stage.folder.is_symlink() && !self.apply(&stage, &path, lock)? {
                        left.conflicts.push(self.project.label(&path));
                    }
                    stage.move_kept_files(&path)?;
                    fs::remove_dir_all(&stage.folder).at("remove", &stage.folder)
                };
                if let Err(error) = finish() {
                    left.failures.push((path, error));
                }
            }
        }
        Ok(left)
    }

    /// The hosts' folders that may be written to.
    fn own_folders(&self) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for folder in self.project.agent_folders() {
            folders
                .extend(Some(disk::resolve(&folder)?).filter(|it| self.ensure_inside(it).is_ok()));
        }
        Ok(folders)
    }

    /// Applies one stage if the lock calls for it. Returns false on a conflict: `path` changed
    /// after staging.
    fn apply(&self, stage: &Stage, path: &Path, lock: &Lock) -> Result<bool> {
        swap::recover(path, &stage.folder)?;
        let entry = lock.get(&stage.name);
        let dirs =
            entry.map(|entry| self.project.install_dirs(entry)).transpose()?.unwrap_or_default();
        let belongs = dirs.iter().any(|it| it.path == path || it.links.iter().any(|it| it == path));
        let wanted = entry.filter(|_| belongs).and_then(|it| it.pin.as_ref()).map(|it| it.digest);
        let new = stage.folder.join("new");
        // After an atomic exchange `new` holds the old folder, so check that it has the wanted
        // digest.
        let is_ready = || DiskCopy::read(&new).is_ok_and(|new| new.digest() == wanted);
        if stage.new != short_hash(wanted) || (belongs && (wanted.is_none() || !is_ready())) {
            return Ok(true);
        }
        let on_disk = DiskCopy::read(path)?;
        if on_disk.fingerprint.is_some() && short_hash(on_disk.fingerprint) != stage.old {
            return Ok(belongs && on_disk.digest() == wanted);
        }
        if belongs {
            swap::replace(path, &stage.folder)?;
        } else {
            swap::remove(path, &stage.folder)?;
        }
        Ok(true)
    }

    /// Refuses to write outside the project or into `.git`, since a cloned project can have
    /// symlinks to anywhere. Symlinks in the home folder are trusted.
    pub(super) fn ensure_inside(&self, real: &Path) -> Result<()> {
        let inside = real.strip_prefix(&self.project.root);
        let inside =
            inside.is_ok_and(|it| !it.iter().any(|part| part.eq_ignore_ascii_case(".git")));
        ensure!(
            inside || self.project.scope == Scope::User,
            "a link leads to {}, which is not among the project's files, so nothing is written there",
            label(real)
        );
        Ok(())
    }
}

impl Drop for Writer<'_> {
    /// Cleans up what a failed command staged. If that fails too, the next run does it.
    fn drop(&mut self) {
        let _ = self.project.lock().and_then(|lock| self.apply_staged(&lock));
    }
}

impl Stage {
    fn read(folder: PathBuf) -> Option<Self> {
        let parts: Vec<_> = folder.file_name()?.to_str()?.split('~').collect();
        let [TEMP_PREFIX, name, new, old] = parts[..] else { return None };
        (folder_name(name) == name).then_some(())?;
        Some(Self { name: name.into(), new: new.into(), old: old.into(), folder })
    }

    /// Moves the kept local files from the replaced folder to `path`. Before the swap it does
    /// nothing.
    fn move_kept_files(&self, path: &Path) -> Result<()> {
        let list = Some(self.folder.join(KEPT)).filter(|it| it.is_file());
        let list =
            list.map(|list| fs::read(&list).at("read", &list)).transpose()?.unwrap_or_default();
        // A stage could be part of an untrusted clone, so skip any path with a symlink or `..`.
        let is_plain = |it: &Path| disk::resolve_parent(it).is_ok_and(|real| real == it);
        for kept in serde_json::from_slice::<Vec<String>>(&list).unwrap_or_default() {
            let to = path.join(&kept);
            for from in ["new", "old"].map(|side| self.folder.join(side).join(&kept)) {
                let is_due = from.symlink_metadata().is_ok() && to.starts_with(path);
                if is_due && is_plain(&from) && is_plain(&to) {
                    fs::create_dir_all(disk::parent(&to)).at("create", &to)?;
                    swap::merge(&from, &to)?;
                }
            }
        }
        Ok(())
    }
}

fn short_hash(digest: Option<Digest>) -> String {
    digest.map_or("none".into(), |digest| format!("{:.20}", digest.hex()))
}
