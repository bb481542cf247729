//! Writing to disk so that nothing is ever half-written.

mod file;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use file::{write, write_private};

/// Names the path in an I/O error.
pub trait At<T> {
    /// The error reads "cannot VERB PATH: cause".
    fn at(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, verb: &str, path: &Path) -> Result<T> {
        self.with_context(|| format!("cannot {verb} {}", crate::terminal::visible(&label(path))))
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
        (None, Some(name)) => Ok(resolve(parent(path))?.join(name)),
        (None, None) => Err(io::ErrorKind::NotFound.into()).at("find", path),
    }
}
