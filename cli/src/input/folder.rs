//! Skills in folders.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use skillpin_core::limits::{ARCHIVE_ENTRIES, PATH_BYTES};
use skillpin_core::{Digest, Entry, Found, Origin, Skill, find_skills, is_litter, is_skill_md};

use crate::disk::{At, is_executable, label};

/// A folder, and what is directly in it.
pub struct Folder {
    pub path: PathBuf,
    children: Vec<Child>,
}

struct Child {
    name: OsString,
    kind: FileType,
}

impl Child {
    fn is_litter(&self) -> bool {
        is_litter(&self.name.to_string_lossy())
    }

    fn is_skill_md(&self) -> bool {
        !self.kind.is_dir() && is_skill_md(self.name.as_encoded_bytes())
    }
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let child = |entry: io::Result<fs::DirEntry>| {
            entry.and_then(|entry| Ok(Child { name: entry.file_name(), kind: entry.file_type()? }))
        };
        let children = fs::read_dir(path).and_then(|entries| entries.map(child).collect());
        Ok(Self { path: path.into(), children: children.at("read", path)? })
    }

    pub fn is_skill(&self) -> bool {
        self.children.iter().any(Child::is_skill_md)
    }

    /// Whether it holds anything besides `SKILL.md` and litter.
    pub fn has_resources(&self) -> bool {
        self.children.iter().any(|child| !child.is_skill_md() && !child.is_litter())
    }

    /// The outermost folders that are skills, in path order. `skip` keeps the search out of a folder.
    ///
    /// Litter is not entered, and a link is followed only if it leads straight to a skill.
    pub fn into_skills(self, skip: &(impl Fn(&Path) -> bool + Sync)) -> Result<Vec<Self>> {
        let mut skills = Vec::new();
        let mut level = vec![self];
        while !level.is_empty() {
            let (found, others): (Vec<_>, Vec<_>) = level.into_iter().partition(Self::is_skill);
            skills.extend(found);
            level = others
                .par_iter()
                .flat_map(|folder| folder.children.par_iter().map(move |child| (folder, child)))
                .filter_map(|(folder, child)| folder.enter(child, skip))
                .collect::<Result<_>>()?;
        }
        skills.sort_by_cached_key(|skill| label(&skill.path) + "/");
        Ok(skills)
    }

    fn enter(&self, child: &Child, skip: impl Fn(&Path) -> bool) -> Option<Result<Self>> {
        if child.kind.is_file() || child.is_litter() {
            return None;
        }
        let path = within(&self.path, &child.name);
        if skip(&path) {
            None
        } else if child.kind.is_dir() {
            Some(Self::open(&path))
        } else {
            Self::open(&path).ok().filter(Self::is_skill).map(Ok)
        }
    }

    /// Reads the folder as one skill. If it is none, the skill's report says so.
    pub fn read(&self) -> Result<Skill> {
        let (found, paths) = self.list()?;
        found.read(|index, into| read_exactly(&paths[index], into).at("read", &paths[index]))
    }

    /// The skill's digest, unless it has none or changes while it is being read.
    pub fn digest(&self) -> Result<Option<Digest>> {
        let (found, paths) = self.list()?;
        found.digest(|index, take| read_pieces(&paths[index], take).at("read", &paths[index]))
    }

    /// The folder as one skill, and where each of its entries is on disk.
    fn list(&self) -> Result<(Found, Vec<PathBuf>)> {
        let mut listing = Listing { shallow: !self.is_skill(), ..Listing::default() };
        listing.add(self, &[])?;
        let origin = Origin::folder(label(&self.path), name_of(&self.path)?);
        Ok((find_skills(&origin, &listing.entries).swap_remove(0), listing.paths))
    }
}

/// `folder/name`, without a leading `./`.
pub fn within(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    if folder == Path::new(".") { name.as_ref().into() } else { folder.join(name) }
}

/// The name that an agent sees: a link's own, and for `.` or `..` the real one.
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

/// Everything in a skill's folder, and where each entry is on disk.
#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    paths: Vec<PathBuf>,
    /// Of a folder that is no skill, only what is directly in it is wanted, for a hint.
    shallow: bool,
}

impl Listing {
    fn add(&mut self, folder: &Folder, prefix: &[u8]) -> Result<()> {
        for child in &folder.children {
            // The skill is far past its limit by now, so the rest cannot change the answer.
            if self.entries.len() >= ARCHIVE_ENTRIES && !child.is_skill_md() {
                continue;
            }
            let path = folder.path.join(&child.name);
            let relative = [prefix, child.name.as_encoded_bytes()].concat();
            let entry = if child.is_litter() || (self.shallow && child.kind.is_dir()) {
                Entry::folder(relative)
            } else if child.kind.is_file() {
                let metadata = path.symlink_metadata().at("read", &path)?;
                Entry::file(relative, metadata.len()).executable(is_executable(&metadata))
            } else if child.kind.is_symlink() {
                Entry::link(relative)
            } else if !child.kind.is_dir() {
                Entry::special(relative)
            } else if relative.len() > 3 * PATH_BYTES {
                // No normalisation brings it within the limit, and the system may not reach deeper.
                Entry::file(relative, 0)
            } else {
                self.add(&Folder::open(&path)?, &[&relative, b"/".as_slice()].concat())?;
                continue;
            };
            self.entries.push(entry);
            self.paths.push(path);
        }
        Ok(())
    }
}

/// Fills `into` with a file that had that size when it was listed.
fn read_exactly(path: &Path, into: &mut [u8]) -> io::Result<()> {
    let mut file = File::open(path)?;
    match file.read_exact(into) {
        Ok(()) if file.read(&mut [0])? == 0 => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
        _ => Err(io::Error::other("its size changed while it was being read; try again")),
    }
}

/// Hands over a file in pieces that stay in the processor's cache.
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
