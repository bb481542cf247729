//! Implements core's `Tree` for the real file system.

use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use skillpin_core::{Child, FileRef, Kind, Stat, Tree, Unresolved};

use crate::system::disk::{if_present, is_executable};

/// A whole file system: `/` on Unix, or one drive on Windows.
pub struct DiskTree<'a> {
    pub root: &'a Path,
    pub is_excluded: &'a (dyn Fn(&Path) -> bool + Sync),
}

/// Splits an absolute path into its file system root and a `/`-separated path below that.
pub fn split_root(real: &Path) -> (PathBuf, Vec<u8>) {
    let root = real.ancestors().last().unwrap_or(real);
    let parts = real.strip_prefix(root).unwrap_or(real).iter().map(|it| it.as_encoded_bytes());
    (root.into(), parts.collect::<Vec<_>>().join(&b'/'))
}

/// Joins a `/`-separated byte path to `folder`.
pub fn join(folder: &Path, path: &[u8]) -> PathBuf {
    let path = path.strip_suffix(b"/").unwrap_or(path);
    #[cfg(unix)]
    let path: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(path);
    #[cfg(not(unix))]
    let path = &*String::from_utf8_lossy(path);
    match folder {
        _ if path.is_empty() => folder.into(),
        _ if folder == Path::new(".") => path.into(),
        _ => folder.join(path),
    }
}

fn kind(of: FileType) -> Kind {
    match () {
        () if of.is_file() => Kind::File,
        () if of.is_dir() => Kind::Folder,
        () if of.is_symlink() => Kind::Link,
        () => Kind::Special,
    }
}

impl Tree for DiskTree<'_> {
    fn children(&self, folder: &[u8]) -> io::Result<Vec<Child>> {
        let child = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Child {
                name: entry.file_name().into_encoded_bytes(),
                kind: kind(entry.file_type()?),
            })
        };
        fs::read_dir(join(self.root, folder))?.map(child).collect()
    }

    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>> {
        Ok(if_present(join(self.root, path).symlink_metadata())?.map(|it| Stat {
            kind: kind(it.file_type()),
            size: it.len(),
            executable: is_executable(&it),
            entry: 0,
        }))
    }

    fn resolve(&self, link: &[u8]) -> Result<Vec<u8>, Unresolved> {
        match join(self.root, link).canonicalize().map(|real| split_root(&real)) {
            Ok((root, path)) if root == self.root => Ok(path),
            Ok(_) => Err(Unresolved::LeadsOut),
            Err(error) => Err(match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Unresolved::Dangles,
                io::ErrorKind::PermissionDenied => Unresolved::LeadsOut,
                // `ErrorKind::FilesystemLoop` is not stable yet.
                _ => Unresolved::Loops,
            }),
        }
    }

    fn read(&self, file: &FileRef) -> io::Result<Vec<u8>> {
        fs::read(join(self.root, &file.path))
    }

    fn is_excluded(&self, folder: &[u8]) -> bool {
        (self.is_excluded)(&join(self.root, folder))
    }

    fn in_parallel(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(work);
    }
}
