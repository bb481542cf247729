//! Writing to disk so that nothing is ever half-written.

mod file;
mod folder;

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use file::{remove_temp_files, write, write_private};
pub use folder::{create_folder, replace_folder, unpack};
use serde::de::DeserializeOwned;

use super::terminal;

/// How the name of everything unfinished starts. `._` marks litter, so what a crash leaves behind
/// is never taken for a skill or a part of one.
pub const TEMP_PREFIX: &str = "._skillpin";

/// Names the path in an I/O error.
pub trait At<T> {
    /// The error reads "cannot VERB PATH: cause".
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.with_context(|| format!("cannot {verb} {}", terminal::visible(&label(path))))
    }
}

/// A path as reports write it: with `/` on every system.
pub fn label(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `None` if there is no such file.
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

/// Where `path` really is, or would be if it were made: absolute, and with no link in it.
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

/// As [`resolve`], but if `path` is itself a link, that is not followed.
pub fn resolve_parent(path: &Path) -> Result<PathBuf> {
    Ok(resolve(parent(path))?.join(path.file_name().unwrap_or_default()))
}

/// An absolute path and its ancestors, as far as the root of its repository if it is in one.
pub fn up_to_repository(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

/// JSON as editors save it, with or without a BOM.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// Whether the owner may run the file. Windows does not say.
pub fn is_executable(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    return metadata.is_dir();
}
