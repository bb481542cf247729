//! Which folders are installed copies, and so are not the user's to change or to publish.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;

use super::Project;
use crate::disk;

/// How sure it is that a folder is a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Copied {
    Surely,
    /// The lock's entry has no other folder, but projects also keep their own sources here.
    Perhaps,
}

/// The copies that each lock pins. A lock is read once, when a folder near it is first asked about.
#[derive(Default)]
pub struct Installed(Mutex<HashMap<PathBuf, HashMap<PathBuf, Copied>>>);

impl Installed {
    /// Whether the lock of the project around `folder`, or the user's, has it as a copy.
    pub fn find(&self, folder: &Path) -> Result<Option<Copied>> {
        let real = disk::resolve(folder)?;
        let reads_it = |user: &Project| {
            let inside = real.strip_prefix(&user.root);
            inside.is_ok_and(|inside| inside.as_os_str().as_encoded_bytes().starts_with(b"."))
        };
        let projects = [Some(Project::around(&real)?), Project::user().ok().filter(reads_it)];
        let mut locks = self.0.lock().expect("no holder of the locks panics");
        for project in projects.iter().flatten().filter(|project| project.lock.exists()) {
            if !locks.contains_key(&project.lock) {
                locks.insert(project.lock.clone(), copies(project)?);
            }
            if let Some(copied) = locks[&project.lock].get(&real) {
                return Ok(Some(*copied));
            }
        }
        Ok(None)
    }
}

fn copies(project: &Project) -> Result<HashMap<PathBuf, Copied>> {
    let mut copies = HashMap::new();
    for entry in project.lock()?.entries() {
        for place in project.places(entry)? {
            let is_plain =
                project.plain_folders().any(|folder| folder == disk::parent(&place.path));
            copies.insert(place.path, if is_plain { Copied::Perhaps } else { Copied::Surely });
        }
    }
    Ok(copies)
}
