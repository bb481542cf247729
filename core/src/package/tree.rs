//! A file system abstraction over a disk, an archive or a list of entries.
//!
//! Paths are `/`-separated bytes, relative to the tree's root, with no symlinks along the way. A
//! folder's path ends in `/`, and the root's path is empty.

use std::io;
use std::sync::OnceLock;

/// Read access to files, implemented by each front end. The core decides which files belong to a
/// skill.
pub trait Tree: Sync {
    /// A folder's direct children, in any order.
    fn children(&self, folder: &[u8]) -> io::Result<Vec<Child>>;

    /// The metadata of `path`, or `None` if it does not exist. Symlinks are not followed.
    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>>;

    /// The final target of a symlink, following any chain. The result never ends in `/`.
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

/// A directory entry.
#[derive(Clone, Debug)]
pub struct Child {
    /// The entry's name, which need not be UTF-8.
    pub name: Vec<u8>,
    /// The entry's type.
    pub kind: Kind,
}

/// The type of a directory entry.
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

/// A path's metadata.
#[derive(Clone, Copy, Debug)]
pub struct Stat {
    /// The entry's type.
    pub kind: Kind,
    /// A file's size in bytes.
    pub size: u64,
    /// Whether the owner's executable bit is set. This never affects the package.
    pub executable: bool,
    /// Its index, if the tree is a list of entries.
    pub entry: usize,
}

/// Where a file of a skill is read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileRef {
    /// Its path in the tree.
    pub path: Vec<u8>,
    /// Its [`Stat::entry`].
    pub entry: usize,
}

/// Why a symlink cannot be resolved within the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    /// The target does not exist.
    Dangles,
    /// The symlink is part of a cycle.
    Loops,
    /// The target is outside the tree.
    LeadsOut,
}

/// A path that the tree could not read.
#[derive(Debug)]
pub struct TreeError {
    /// Its path in the tree.
    pub path: Vec<u8>,
    /// The underlying error.
    pub cause: io::Error,
}

impl TreeError {
    pub(super) fn at(path: &[u8]) -> impl FnOnce(io::Error) -> Self {
        |cause| Self { path: path.into(), cause }
    }
}

/// Maps `work` over `items`, in parallel if the tree supports it, and keeps their order.
pub(super) fn map_in_parallel<T: Sync, U: Send + Sync>(
    tree: &dyn Tree,
    items: &[T],
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    tree.in_parallel(items.len(), &|index| drop(results[index].set(work(&items[index]))));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// `path` with the trailing `/` of a folder.
pub(super) fn as_folder(path: &[u8]) -> Vec<u8> {
    if path.is_empty() { Vec::new() } else { [path, b"/"].concat() }
}

/// Splits `path` into its parent folder and its last component. `None` for the root.
pub(super) fn split_last(path: &[u8]) -> Option<(&[u8], &[u8])> {
    let path = path.strip_suffix(b"/").unwrap_or(path);
    let name = memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1);
    (!path.is_empty()).then(|| path.split_at(name))
}

/// A path as a report shows it.
pub(super) fn shown(path: &[u8]) -> String {
    String::from_utf8_lossy(path.strip_suffix(b"/").unwrap_or(path)).into_owned()
}
