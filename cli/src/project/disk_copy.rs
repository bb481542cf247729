//! What is on disk where a skill belongs.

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
    /// `None` unless it is a folder that a package can be made of.
    pub package: Option<Package>,
    /// `None` unless it is a folder, or a link to one. Litter folders are not entered.
    pub tree: Option<Tree>,
    /// It changes with anything that replacing this would lose. `None` if nothing is there.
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

    /// Its package without the files that `is_extra` picks. `None` if no package can be made.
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

    /// Whether there is nothing, a link to nothing, or a folder of nothing but what is left out.
    pub fn is_vacant(&self) -> bool {
        let is_empty = self.tree.is_some() && self.files().all(|(path, _)| is_local(path));
        !self.path.exists() || (is_empty && !self.has_repository())
    }

    /// Everything in it that is neither a folder nor litter.
    pub fn files(&self) -> impl Iterator<Item = (&String, &Metadata)> {
        self.tree.iter().flat_map(|tree| &tree.nodes).filter(|(path, _)| !in_litter(path))
    }

    fn has_repository(&self) -> bool {
        let mut folders = self.tree.iter().flat_map(|tree| &tree.skipped);
        !self.path.is_symlink() && folders.any(|folder| is_repository(folder))
    }

    /// What no digest covers, and is more than a file that a desktop leaves behind.
    pub fn runnable_litter(&self) -> Vec<String> {
        let Some(tree) = &self.tree else { return Vec::new() };
        let can_run = |(path, node): &(&String, &Metadata)| {
            let name = path.rsplit('/').next().unwrap_or_default();
            // What macOS keeps in a `._` file starts with a zero, and no script does.
            let is_script = || name.starts_with("._") && !starts_with_zero(&self.path.join(path));
            is_litter(name) && (!node.is_file() || disk::is_executable(node) || is_script())
        };
        let files = tree.nodes.iter().filter(can_run).map(|(path, _)| path);
        let mut litter: Vec<_> = tree.skipped.iter().chain(files).cloned().collect();
        litter.sort();
        litter
    }
}

/// The start of `path` that no package would have by its name, such as `.env` or `.venv`.
pub fn local_part(path: &str) -> Option<&str> {
    let is_left_out = |part: &&str| {
        LeftOut::by_name(part.rsplit('/').next().unwrap_or_default().as_bytes()).is_some()
    };
    path_prefixes(path).find(is_left_out)
}

/// The folders that `path` is in, from the outermost, and then itself.
pub fn path_prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

pub fn is_local(path: &str) -> bool {
    local_part(path).is_some()
}

/// The one kind of litter that cannot be made again.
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
