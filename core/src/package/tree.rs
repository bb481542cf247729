//! The files and folders that skills are read from: a disk, an archive or a list.
//!
//! A path here is bytes with `/` between its parts, from the tree's root, and holds no link. A
//! folder's path ends in `/`, and the root's is empty.

use std::io;
use std::sync::OnceLock;

/// What a front end lets the core see. The core alone decides what belongs to a skill.
pub trait Tree: Sync {
    /// What is directly in a folder, in any order.
    fn children(&self, folder: &[u8]) -> io::Result<Vec<Child>>;

    /// What is at `path`, if anything. A link is not followed.
    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>>;

    /// Where a link ends, after any further links. The result never ends in `/`.
    fn resolve(&self, link: &[u8]) -> Result<Vec<u8>, Unresolved>;

    /// The content of an ignore file. No other file is read while skills are being found.
    fn read(&self, file: &FileRef) -> io::Result<Vec<u8>>;

    /// Whether the user has excluded this folder from the search for skills.
    fn is_excluded(&self, _folder: &[u8]) -> bool {
        false
    }

    /// Calls `work` with each number below `count`, on any threads.
    fn in_parallel(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }
}

/// One name in a folder.
#[derive(Clone, Debug)]
pub struct Child {
    /// It need not be UTF-8.
    pub name: Vec<u8>,
    /// What has that name.
    pub kind: Kind,
}

/// What a path is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A device, pipe or socket.
    Special,
}

/// What is known of a path without reading it.
#[derive(Clone, Copy, Debug)]
pub struct Stat {
    /// What it is.
    pub kind: Kind,
    /// A file's size in bytes.
    pub size: u64,
    /// Whether a file's mode lets its owner run it. That never changes the package.
    pub executable: bool,
    /// Its index, if the tree is a list of entries.
    pub entry: usize,
}

/// Where a file of a skill is read from.
#[derive(Clone, Debug, Default)]
pub struct FileRef {
    /// Its path in the tree.
    pub path: Vec<u8>,
    /// Its [`Stat::entry`].
    pub entry: usize,
}

/// Why a link has no target in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    /// Nothing is there.
    Dangles,
    /// It leads back to itself.
    Loops,
    /// It leaves the tree.
    LeadsOut,
}

/// A path that the tree could not read.
#[derive(Debug)]
pub struct TreeError {
    /// Its path in the tree.
    pub path: Vec<u8>,
    /// What the tree said.
    pub cause: io::Error,
}

impl TreeError {
    pub(super) fn at(path: &[u8]) -> impl FnOnce(io::Error) -> Self {
        |cause| Self { path: path.into(), cause }
    }
}

/// What `work` gives for each of `items`, in their order.
pub(super) fn map_in_parallel<T: Sync, U: Send + Sync>(
    tree: &dyn Tree,
    items: &[T],
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    tree.in_parallel(items.len(), &|index| drop(results[index].set(work(&items[index]))));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// The path of the folder at `path`.
pub(super) fn as_folder(path: &[u8]) -> Vec<u8> {
    if path.is_empty() { Vec::new() } else { [path, b"/"].concat() }
}

/// The folder that holds `path`, and the last part of `path`. `None` for the root.
pub(super) fn split_last(path: &[u8]) -> Option<(&[u8], &[u8])> {
    let path = path.strip_suffix(b"/").unwrap_or(path);
    let name = memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1);
    (!path.is_empty()).then(|| path.split_at(name))
}

/// A path as a report shows it.
pub(super) fn shown(path: &[u8]) -> String {
    String::from_utf8_lossy(path.strip_suffix(b"/").unwrap_or(path)).into_owned()
}
