//! Links from the hosts' folders to a skill that its author is working on. No lock records them.

use std::collections::BTreeSet;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use skillpin_core::HostId;

use super::lock::folder_name;
use super::{Scope, Writer};
use crate::system::disk::{self, At};
use crate::system::exit::fault;

impl Writer<'_> {
    /// The links that would make these hosts load `target`, and are not there yet. It fails if
    /// something else has the name.
    pub fn plan_links(
        &self,
        name: &str,
        target: &Path,
        hosts: &BTreeSet<HostId>,
    ) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for dir in self.project.install_dirs_for(&folder_name(name), hosts)? {
            self.ensure_inside(&dir.path)?;
            let label = self.project.label(&dir.path);
            match disk::resolve(&dir.path)? {
                real if real == target => {}
                _ if dir.path.symlink_metadata().is_ok() => {
                    return Err(fault!(
                        "{label} is there already; `skillpin remove` it, or move it away"
                    ));
                }
                real if real.starts_with(target) => {
                    return Err(fault!("{label} would be inside the skill"));
                }
                _ => paths.push(dir.path),
            }
        }
        Ok(paths)
    }

    /// Makes each link to its target, or none of them.
    pub fn link(&self, links: &[(PathBuf, PathBuf)]) -> Result<()> {
        for (index, (path, target)) in links.iter().enumerate() {
            // A link within a project still works when the project is moved or cloned.
            let is_inside =
                self.project.scope == Scope::Project && target.starts_with(&self.project.root);
            let relative =
                || PathBuf::from_iter(Path::new(&disk::relative_label(disk::parent(path), target)));
            let target = if is_inside { relative() } else { target.clone() };
            let made = fs::create_dir_all(disk::parent(path)).and_then(|()| symlink(&target, path));
            if made.is_err() {
                links[..index].iter().for_each(|(path, _)| drop(remove_link(path)));
            }
            made.at("link", path)?;
        }
        Ok(())
    }

    /// The links called `name` in the hosts' folders, or only in those of `hosts`.
    pub fn links(&self, name: &str, hosts: &[HostId]) -> Result<Vec<PathBuf>> {
        let hosts = if hosts.is_empty() { HostId::ALL } else { hosts };
        let dirs =
            self.project.install_dirs_for(&folder_name(name), &hosts.iter().copied().collect())?;
        let paths = dirs.into_iter().flat_map(|dir| dir.links.into_iter().chain([dir.path]));
        Ok(paths.filter(|path| path.is_symlink() && self.ensure_inside(path).is_ok()).collect())
    }

    /// Removes a link, and never what it leads to.
    pub fn unlink(&self, path: &Path) -> Result<()> {
        remove_link(path).at("remove", path)
    }
}

fn remove_link(path: &Path) -> io::Result<()> {
    if cfg!(windows) { fs::remove_dir(path) } else { fs::remove_file(path) }
}
