//! Atomic writes, and helpers for paths and I/O errors.

mod file;
mod folder;
pub mod swap;

use std::fs::Metadata;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
pub use file::{remove_temp_files, write, write_disposable, write_private};
pub use folder::{create_folder, ensure_writable, unpack};
use serde::de::DeserializeOwned;

use super::terminal;

/// The prefix of every temporary file and folder. Names that start with `._` are never packaged or
/// searched, so leftovers from a crash are not mistaken for a skill.
pub const TEMP_PREFIX: &str = "._skillpin";

/// Adds the path to an I/O error.
pub trait At<T> {
    /// The error reads "cannot VERB PATH: cause".
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.with_context(|| format!("cannot {verb} {}", terminal::visible(&label(path))))
    }
}

/// A path for display, with `/` as the separator on every system.
pub fn label(path: &Path) -> String {
    let label = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Windows starts a resolved path with a prefix that has no meaning once it is written with `/`.
    match label.strip_prefix("//?/").filter(|_| cfg!(windows)) {
        Some(rest) => rest.strip_prefix("UNC/").map_or(rest.into(), |share| format!("//{share}")),
        None => label,
    }
}

/// Turns a `NotFound` error into `None`.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Like `canonicalize`, but `path` need not exist.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    match (if_present(path.canonicalize()).at("find", path)?, path.file_name()) {
        (Some(real), _) => Ok(real),
        (None, Some(name)) => match path.read_link() {
            Ok(target) => resolve(&parent(path).join(target)),
            Err(_) => Ok(resolve(parent(path))?.join(name)),
        },
        (None, None) => Err(io::ErrorKind::NotFound.into()).at("find", path),
    }
}

/// Like [`resolve`], but does not follow a symlink in the last component.
pub fn resolve_parent(path: &Path) -> Result<PathBuf> {
    Ok(resolve(parent(path))?.join(path.file_name().unwrap_or_default()))
}

/// `base` joined with `path`, with `..` applied to the text. `base` must have no symlinks.
pub fn join_lexically(base: &Path, path: &Path) -> PathBuf {
    let mut joined = base.to_owned();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(joined.pop()),
            part => joined.push(part),
        }
    }
    joined
}

/// The way from `base` to `path`, starting with `.` or `..`. Both are absolute.
pub fn relative_label(base: &Path, path: &Path) -> String {
    let from = |(up, folder)| Some((up, path.strip_prefix(folder).ok()?));
    match base.ancestors().enumerate().find_map(from) {
        Some((up, rest)) => {
            let start = if up == 0 { "./".into() } else { "../".repeat(up) };
            (start + &label(rest)).trim_end_matches('/').into()
        }
        None => label(path),
    }
}

/// An absolute path and its ancestors, stopping at the root of its git repository.
pub fn up_to_repository(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

/// The root of the git repository that holds the absolute `path`.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// `path` from the root of the working folder's repository, or else from that of its own.
pub fn from_repository(path: &Path) -> Option<PathBuf> {
    let (real, here) = (path.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
    let root =
        repository(&here).filter(|root| real.starts_with(root)).or_else(|| repository(&real));
    let inside = real.strip_prefix(root?).ok()?;
    Some(if inside == Path::new("") { ".".into() } else { inside.into() })
}

/// Parses JSON that may start with a BOM.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// Whether the owner's executable bit is set. Windows has none, so no file is executable there.
pub fn is_executable(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    return metadata.is_dir();
}
