//! A [`Tree`] backed by a list of entries.

use std::io;

use super::ignore::is_ignore_file;
use super::{Entry, Found, Origin, find_skills};
use crate::base::limits::{IGNORE_FILE_BYTES, LINK_HOPS, LINK_TARGET_BYTES};
use crate::base::path::{is_litter, leaves_root, raw_nfc};
use crate::base::sort::sort_by;
use crate::package::refusal::Refusal;
use crate::package::tree::{Child, FileRef, Kind, Stat, Tree, Unresolved, as_folder, split_last};

/// A path that escapes the input causes every skill in it to be refused. Each report names at most
/// this many such paths.
const ESCAPES_NAMED: usize = 10;

/// The complete list of entries of an archive or a folder.
///
/// Call [`Self::supply`] for each of [`Self::ignore_files`], and then [`Self::find`].
pub struct Listing {
    /// Their paths are normalised, and a folder's path ends in `/`.
    entries: Vec<Entry>,
    /// Indices of `entries`, sorted by path.
    sorted: Vec<usize>,
    escapes: Vec<Refusal>,
}

impl Listing {
    /// Other methods identify an entry by its index in `entries`.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        let (mut sorted, mut escapes) = (Vec::with_capacity(entries.len()), Vec::new());
        for (index, entry) in entries.iter_mut().enumerate() {
            let path = tidy(&entry.path);
            match leaves_root(&entry.path) {
                // Some archivers list the root itself as `/`.
                _ if path.is_empty() && entry.kind == Kind::Folder => {}
                None => sorted.push(index),
                Some(fault) if escapes.len() < ESCAPES_NAMED => {
                    let path = String::from_utf8_lossy(&entry.path).into_owned();
                    escapes.push(Refusal::Path { path, fault });
                }
                Some(_) => {}
            }
            entry.path = if entry.kind == Kind::Folder { as_folder(&path) } else { path };
        }
        sort_by(&mut sorted, |&a, &b| entries[a].path.cmp(&entries[b].path));
        Self { entries, sorted, escapes }
    }

    /// The index and size of each file that must be read before the skills can be found, in order.
    pub fn ignore_files(&self) -> Vec<(usize, u64)> {
        let content = |&index: &usize| {
            let Entry { path, kind, .. } = &self.entries[index];
            let is_wanted = is_ignore_file(split_last(path)?.1) && !parts(path).any(is_litter);
            let index = match kind {
                Kind::File if is_wanted => index,
                Kind::Link if is_wanted => self.index_of(&self.resolve(path).ok()?)?,
                _ => return None,
            };
            let Entry { kind, size, same_as, .. } = self.entries[index];
            let index = same_as.unwrap_or(index);
            (kind == Kind::File && size <= IGNORE_FILE_BYTES).then_some((index, size))
        };
        let mut files = self.sorted.iter().filter_map(content).collect();
        sort_by(&mut files, Ord::cmp);
        files.dedup();
        files
    }

    /// Provides the content of one of the [`Self::ignore_files`].
    pub fn supply(&mut self, index: usize, content: Vec<u8>) {
        self.entries[index].data = content;
    }

    /// Runs [`find_skills`] on the listing.
    pub fn find(&self, origin: &Origin) -> Vec<Found> {
        let mut skills: Vec<_> = find_skills(self, b"", origin).into_iter().flatten().collect();
        for found in skills.iter_mut().filter(|_| !self.escapes.is_empty()) {
            found.outline.refusals.retain(|it| !matches!(it, Refusal::NoSkill { .. }));
            found.outline.refusals.extend_from_slice(&self.escapes);
        }
        skills
    }

    /// The sorted entries, starting at the first whose path is not less than `path`.
    fn starting_at(&self, path: &[u8]) -> &[usize] {
        &self.sorted[self.sorted.partition_point(|&it| self.entries[it].path.as_slice() < path)..]
    }

    fn index_of(&self, path: &[u8]) -> Option<usize> {
        self.starting_at(path).first().copied().filter(|&it| self.entries[it].path == path)
    }

    fn has_folder(&self, path: &[u8]) -> bool {
        let folder = as_folder(path);
        self.starting_at(&folder)
            .first()
            .is_some_and(|&it| self.entries[it].path.starts_with(&folder))
    }
}

impl Tree for Listing {
    fn children(&self, folder: &[u8]) -> io::Result<Vec<Child>> {
        let (mut children, mut rest) = (Vec::new(), self.starting_at(folder));
        while let Some(&index) = rest.first()
            && let entry = &self.entries[index]
            && let Some(inside) = entry.path.strip_prefix(folder)
        {
            let mut covered = 1;
            if let Some(slash) = memchr::memchr(b'/', inside) {
                let child = &entry.path[..=folder.len() + slash];
                covered = rest.partition_point(|&it| self.entries[it].path.starts_with(child));
                children.push(Child { name: inside[..slash].into(), kind: Kind::Folder });
            } else if entry.kind != Kind::Folder {
                children.push(Child { name: inside.into(), kind: entry.kind });
            }
            rest = &rest[covered..];
        }
        Ok(children)
    }

    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>> {
        let folder = Stat { kind: Kind::Folder, size: 0, executable: false, entry: 0 };
        let listed = self.index_of(path).map(|entry| {
            let Entry { kind, size, executable, same_as, .. } = self.entries[entry];
            Stat { kind, size, executable, entry: same_as.unwrap_or(entry) }
        });
        Ok(listed.or_else(|| self.has_folder(path).then_some(folder)))
    }

    fn resolve(&self, link: &[u8]) -> Result<Vec<u8>, Unresolved> {
        let (folder, name) = split_last(link).ok_or(Unresolved::Dangles)?;
        // `reached` is the folder resolved so far, and `ahead` is the rest of the path.
        let (mut reached, mut ahead) = (folder.to_vec(), name.to_vec());
        let (mut hops, mut followed) = (0, 0);
        while !ahead.is_empty() {
            let end = memchr::memchr(b'/', &ahead).map_or(ahead.len(), |slash| slash + 1);
            let rest = ahead.split_off(end);
            let step = std::mem::replace(&mut ahead, rest);
            match step.strip_suffix(b"/").unwrap_or(&step) {
                b"" | b"." => {}
                b".." => reached = split_last(&reached).ok_or(Unresolved::LeadsOut)?.0.into(),
                name => match [&reached, name].concat() {
                    path if let Some(index) = self.index_of(&path) => {
                        let Entry { kind, data: target, .. } = &self.entries[index];
                        (hops, followed) = (hops + 1, followed + target.len());
                        if *kind != Kind::Link {
                            return (step == name).then_some(path).ok_or(Unresolved::Dangles);
                        } else if target.is_empty() {
                            return Err(Unresolved::Dangles);
                        } else if hops > LINK_HOPS || followed > LINK_TARGET_BYTES {
                            return Err(Unresolved::Loops);
                        } else if leaves_root(target) == Some(crate::InvalidPath::Absolute) {
                            return Err(Unresolved::LeadsOut);
                        }
                        ahead = [&raw_nfc(target), &step[name.len()..], &ahead].concat();
                    }
                    path if self.has_folder(&path) => reached = as_folder(&path),
                    _ => return Err(Unresolved::Dangles),
                },
            }
        }
        reached.pop();
        Ok(reached)
    }

    fn read(&self, file: &FileRef) -> io::Result<Vec<u8>> {
        Ok(self.entries[file.entry].data.clone())
    }
}

/// `path` without empty and `.` parts, and in NFC if it is text.
pub(super) fn tidy(path: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = parts(path).filter(|part| !matches!(*part, b"" | b".")).collect();
    raw_nfc(&parts.join(&b'/'))
}

fn parts(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/')
}
