//! Recognises installed copies, which `check --fix` and `publish` must leave alone.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use skillpin_core::Digest;

use super::Project;
use crate::system::disk;

/// How certain it is that a folder is an installed copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CopyCertainty {
    Certain,
    /// It is the entry's only folder, but is somewhere that projects also keep their own sources.
    Possible,
}

/// The installed copies of each lock. A lock is read on first use, and then cached.
#[derive(Default)]
pub struct Installed(Mutex<HashMap<PathBuf, Copies>>);

/// Each copy's folder, with its pinned digest if it has one.
type Copies = HashMap<PathBuf, (CopyCertainty, Option<Digest>)>;

impl Installed {
    /// Whether `folder` is an installed copy, according to its project's lock or the user's.
    pub fn find(&self, folder: &Path) -> Result<Option<CopyCertainty>> {
        Ok(self.look_up(folder)?.map(|(copied, _)| copied))
    }

    /// The digest that is pinned for `folder`, if it is an installed copy.
    pub fn pin(&self, folder: &Path) -> Option<Digest> {
        self.look_up(folder).ok()??.1
    }

    fn look_up(&self, folder: &Path) -> Result<Option<(CopyCertainty, Option<Digest>)>> {
        let real = disk::resolve(folder)?;
        let reads_it = |user: &Project| {
            let inside = real.strip_prefix(&user.root);
            inside.is_ok_and(|inside| inside.as_os_str().as_encoded_bytes().starts_with(b"."))
                || user.holds(&real)
        };
        let projects = [Some(Project::around(&real)?), Project::user().ok().filter(reads_it)];
        let mut locks = self.0.lock().expect("no holder of the locks panics");
        for project in projects.iter().flatten().filter(|project| project.has_lock()) {
            if !locks.contains_key(&project.lock) {
                locks.insert(project.lock.clone(), copies(project)?);
            }
            // A skill that is nested in a copy counts as part of that copy.
            if let Some(copied) = real.ancestors().find_map(|it| locks[&project.lock].get(it)) {
                return Ok(Some(*copied));
            }
        }
        Ok(None)
    }
}

fn copies(project: &Project) -> Result<Copies> {
    let mut copies = HashMap::new();
    for entry in project.lock()?.entries() {
        for dir in project.install_dirs(entry)? {
            let is_plain = project.plain_folders().any(|folder| folder == disk::parent(&dir.path));
            let copied = if is_plain { CopyCertainty::Possible } else { CopyCertainty::Certain };
            copies.insert(dir.path, (copied, entry.pin.as_ref().map(|pin| pin.digest)));
        }
    }
    Ok(copies)
}
