//! The current contents of a skill's install path.
//!
//! Litter is what core never packages, such as `.git`, `node_modules` and `.DS_Store`. Local files
//! are all that it leaves out by name, such as `.env`.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use skillpin_core::limits::SKILL_BYTES;
use skillpin_core::{Digest, LeftOut, Package, is_litter};

use super::InstallDir;
use crate::skill::convert::package_of;
use crate::skill::input::Folder;
use crate::skill::tree::Tree;
use crate::system::disk::{self, At, if_present};

pub struct DiskCopy {
    pub path: PathBuf,
    /// `None` unless the path is a folder that can be packaged.
    pub package: Option<Package>,
    /// `None` unless the path is a folder or a symlink to one. Litter folders are not entered.
    pub tree: Option<Tree>,
    /// A hash that changes with any edit that replacing the copy would lose. `None` if nothing is
    /// there.
    pub fingerprint: Option<Digest>,
}

impl DiskCopy {
    pub fn read(path: &Path) -> Result<Self> {
        let mut on_disk = Self { path: path.into(), package: None, tree: None, fingerprint: None };
        let Some(node) = if_present(path.symlink_metadata()).at("read", path)? else {
            return Ok(on_disk);
        };
        if path.is_dir() {
            on_disk.package = Folder::as_it_stands(path)?.read()?.into_package();
            on_disk.tree = Some(Tree::list(path, |name| is_litter(name))?);
        }
        let state = match (path.read_link(), on_disk.digest()) {
            (Ok(target), _) => disk::label(&target),
            (_, Some(digest)) => format!("{digest} {}", on_disk.has_repository()),
            _ => {
                let files = on_disk.tree.iter().flat_map(|tree| &tree.nodes);
                let nodes = files.map(|(name, node)| (name.as_str(), node)).chain([("", &node)]);
                nodes
                    .map(|(name, it)| format!("{name} {} {:?}\n", it.len(), it.modified()))
                    .collect()
            }
        };
        on_disk.fingerprint = Some(Digest::of(state.as_bytes()));
        Ok(on_disk)
    }

    pub fn all(dirs: &[InstallDir]) -> Result<Vec<Self>> {
        dirs.iter().map(|dir| Self::read(&dir.path)).collect()
    }

    pub fn digest(&self) -> Option<Digest> {
        self.package.as_ref().map(Package::digest)
    }

    /// The copy's package without the files for which `is_extra` is true. `None` if none can be
    /// built.
    pub fn package_without(&self, is_extra: impl Fn(&str) -> bool) -> Result<Option<Package>> {
        if !self.files().any(|(path, _)| is_extra(path)) {
            return Ok(self.package.clone());
        }
        let rest = self.files().filter(|(path, _)| !is_extra(path));
        let nodes: BTreeMap<_, _> = rest.map(|(path, node)| (path.clone(), node.clone())).collect();
        let size: u64 = nodes.values().map(Metadata::len).sum();
        if size > SKILL_BYTES || !nodes.values().all(Metadata::is_file) {
            return Ok(None);
        }
        let rest = Tree { root: self.path.clone(), nodes, skipped: Vec::new() };
        Ok(package_of(&rest.read(false)?))
    }

    /// Whether the path is missing, a dangling symlink, or a folder with only local files and no
    /// `.git`.
    pub fn is_vacant(&self) -> bool {
        let is_empty = self.tree.is_some() && self.files().all(|(path, _)| is_local(path));
        !self.path.exists() || (is_empty && !self.has_repository())
    }

    /// Every file and symlink in the copy, except litter.
    pub fn files(&self) -> impl Iterator<Item = (&String, &Metadata)> {
        self.tree.iter().flat_map(|tree| &tree.nodes).filter(|(path, _)| !in_litter(path))
    }

    fn has_repository(&self) -> bool {
        let mut folders = self.tree.iter().flat_map(|tree| &tree.skipped);
        !self.path.is_symlink() && folders.any(|folder| is_repository(folder))
    }

    /// Litter that could hold code, such as `node_modules`. No digest covers it.
    pub fn runnable_litter(&self) -> Vec<String> {
        let Some(tree) = &self.tree else { return Vec::new() };
        let can_run = |(path, node): &(&String, &Metadata)| {
            let name = path.rsplit('/').next().unwrap_or_default();
            // A real macOS `._` metadata file starts with a NUL byte, and a script does not.
            let is_script = || name.starts_with("._") && !starts_with_zero(&self.path.join(path));
            is_litter(name) && (!node.is_file() || disk::is_executable(node) || is_script())
        };
        let files = tree.nodes.iter().filter(can_run).map(|(path, _)| path);
        let mut litter: Vec<_> = tree.skipped.iter().chain(files).cloned().collect();
        litter.sort();
        litter
    }
}

/// The first prefix of `path` that packages leave out by name, such as `.env` or `.venv`.
pub fn local_part(path: &str) -> Option<&str> {
    let is_left_out = |part: &&str| {
        LeftOut::by_name(part.rsplit('/').next().unwrap_or_default().as_bytes()).is_some()
    };
    path_prefixes(path).find(is_left_out)
}

/// `a`, `a/b` and `a/b/c`, for `a/b/c`.
pub fn path_prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

pub fn is_local(path: &str) -> bool {
    local_part(path).is_some()
}

/// Whether `path` is a `.git`, the only litter that cannot be regenerated.
pub fn is_repository(path: &str) -> bool {
    Path::new(path).ends_with(".git")
}

pub fn in_litter(path: &str) -> bool {
    path.split('/').any(is_litter)
}

fn starts_with_zero(path: &Path) -> bool {
    let mut first = [1];
    let read = File::open(path).and_then(|mut file| file.read(&mut first));
    read.is_ok() && first == [0]
}
