//! Finds and reads skills in folders.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use skillpin_core::{Digest, FileRef, Found, Origin, Skill, TreeError, find_skill, find_skills};

use super::disk_tree::{DiskTree, join, split_root};
use crate::system::disk::{At, label};
use crate::system::jobs;

/// A skill's folder, whose files have been listed but not read.
pub struct Folder {
    /// The path as the user would write it. Symlinks are not resolved.
    pub path: PathBuf,
    /// The root of its file system.
    root: PathBuf,
    pub found: Found,
}

/// A folder from the command line, in the form that core's search needs.
struct Start<'a> {
    path: &'a Path,
    root: PathBuf,
    real: Vec<u8>,
    origin: Origin,
}

impl<'a> Start<'a> {
    fn at(path: &'a Path) -> Result<Self> {
        let (root, mut real) = split_root(&path.canonicalize().at("read", path)?);
        real.extend((!real.is_empty()).then_some(b'/'));
        Ok(Self { path, root, real, origin: Origin::folder(label(path), name_of(path)?) })
    }

    fn folder(&self, found: Result<Found, TreeError>) -> Result<Folder> {
        match found {
            Ok(found) => {
                let path = join(self.path, found.reached_by());
                Ok(Folder { path, root: self.root.clone(), found })
            }
            Err(TreeError { path, cause }) => {
                let inside = path.strip_prefix(&*self.real).map(|inside| join(self.path, inside));
                Err(cause).at("read", &inside.unwrap_or_else(|| join(&self.root, &path)))
            }
        }
    }

    fn only_skill(&self) -> Result<Folder> {
        let tree = DiskTree { root: &self.root, is_excluded: &|_| false };
        self.folder(find_skill(&tree, &self.real, &self.origin))
    }
}

impl Folder {
    /// Every skill in or below `path`, in path order. Folders for which `is_excluded` is true are
    /// skipped.
    pub fn search(
        path: &Path,
        is_excluded: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Result<Vec<Result<Self>>> {
        let start = Start::at(path)?;
        let found =
            find_skills(&DiskTree { root: &start.root, is_excluded }, &start.real, &start.origin);
        Ok(found.into_iter().map(|found| start.folder(found)).collect())
    }

    /// The source folder of one skill, with its ignore files applied. A missing skill shows in its
    /// report.
    pub fn source(path: &Path) -> Result<Self> {
        Start::at(path)?.only_skill()
    }

    /// An installed copy. Ignore files are not applied, so every file except litter counts.
    pub fn as_it_stands(path: &Path) -> Result<Self> {
        let start = Start::at(path)?;
        Start { origin: start.origin.clone().as_it_stands(), ..start }.only_skill()
    }

    /// Stops applying ignore files, if the folder then has the digest that `pin` returns for its
    /// path.
    pub fn prefer_pinned(&mut self, pin: impl Fn(&Path) -> Option<Digest>) {
        if self.found.differs_as_it_stands()
            && self.found.within().is_none()
            && let Some(pin) = pin(&self.path)
            && let Ok(copy) = Self::as_it_stands(&self.path)
            && copy.digest().is_ok_and(|digest| digest == Some(pin))
        {
            *self = copy;
        }
    }

    /// The path with symlinks resolved.
    pub fn real(&self) -> PathBuf {
        join(&self.root, self.found.real_folder())
    }

    /// Reads only its `SKILL.md`.
    pub fn read_main_file(&self) -> Option<Vec<u8>> {
        std::fs::read(join(&self.root, &self.found.main_file()?.path)).ok()
    }

    pub fn read(&self) -> Result<Skill> {
        jobs::about_to_read(self.found.wanted().map(|(_, size)| size).sum());
        self.found.clone().read(|file, into| self.open(file, |path| read_exactly(path, into)))
    }

    /// Hashes the files as a stream. `None` if there is no package, or a file changed during the
    /// read.
    pub fn digest(&self) -> Result<Option<Digest>> {
        self.found.digest(|file, take| self.open(file, |path| read_pieces(path, take)))
    }

    fn open(&self, file: &FileRef, read: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = join(&self.root, &file.path);
        read(&path).or_else(|error| {
            let inside = file.path.strip_prefix(self.found.real_folder());
            Err(error).at("read", &inside.map_or(path, |inside| join(&self.path, inside)))
        })
    }
}

/// The folder name that an agent sees. A symlink keeps its own name, and `.` and `..` are resolved.
pub fn name_of(folder: &Path) -> Result<String> {
    let real;
    let name = match folder.file_name() {
        Some(name) => name,
        None => {
            real = folder.canonicalize().at("find", folder)?;
            real.file_name().unwrap_or_default()
        }
    };
    Ok(name.to_string_lossy().into_owned())
}

/// Reads a file into `into`. Fails if its size is no longer the listed one.
fn read_exactly(path: &Path, into: &mut [u8]) -> io::Result<()> {
    let mut file = File::open(path)?;
    match file.read_exact(into) {
        Ok(()) if file.read(&mut [0])? == 0 => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
        _ => Err(io::Error::other("its size changed while it was being read; try again")),
    }
}

/// Streams a file in chunks that fit in the CPU's cache.
fn read_pieces(path: &Path, take: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let mut file = BufReader::with_capacity(128 << 10, File::open(path)?);
    while let piece @ [_, ..] = file.fill_buf()? {
        take(piece);
        let length = piece.len();
        file.consume(length);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn notices_a_file_that_grew_or_shrank() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "four").unwrap();
        assert!(read_exactly(file.path(), &mut [0; 4]).is_ok());
        for listed in [0, 3, 5] {
            let error = read_exactly(file.path(), &mut vec![0; listed]).unwrap_err();
            assert!(error.to_string().contains("size changed"), "{listed}: {error}");
        }
    }
}
