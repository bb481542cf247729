//! Atomic file writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use skillpin_core::Digest;
use tempfile::NamedTempFile;

use super::{At, TEMP_PREFIX, if_present, parent, resolve};

/// Creates or atomically replaces a file. It keeps existing permissions, and writes through a
/// symlink.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = if_present(fs::metadata(path)).at("write", path)?;
    // A device or a pipe, such as /dev/null, is written to and never replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes).at("write", path);
    }
    replace(&resolve(path)?, bytes, 0o666, old.map(|old| old.permissions())).at("write", path)
}

/// Like [`write`], but the file has mode 0600 from the moment it is created.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(&resolve(path)?, bytes, 0o600, None).at("write", path)
}

/// Like [`write_private`], but does not wait for the disk. After a power cut the file may be empty.
pub fn write_disposable(path: &Path, bytes: &[u8]) -> Result<()> {
    let place = |draft: NamedTempFile| Ok(draft.persist(path).map(drop)?);
    draft(path, bytes, 0o600).and_then(place).at("write", path)
}

/// Removes the temporary files that a killed [`write`] of `path` left. The caller must be the only
/// writer.
pub fn remove_temp_files(path: &Path) -> Result<()> {
    let path = resolve(path)?;
    let prefix = temp_prefix(&path);
    for entry in fs::read_dir(parent(&path)).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
            fs::remove_file(entry.path()).at("remove", &entry.path())?;
        }
    }
    Ok(())
}

fn temp_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    format!("{TEMP_PREFIX}-{:.8}-", Digest::of(name).hex())
}

/// A temporary file beside `path`.
fn draft(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    fs::create_dir_all(parent(path))?;
    let mut draft = tempfile::Builder::new()
        .prefix(&temp_prefix(path))
        .make_in(parent(path), |at| create(at, mode))?;
    draft.write_all(bytes)?;
    Ok(draft)
}

fn replace(path: &Path, bytes: &[u8], mode: u32, keep: Option<fs::Permissions>) -> io::Result<()> {
    let draft = draft(path, bytes, mode)?;
    if let Some(permissions) = keep {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Creates a new file. The umask applies to `mode`, which Windows ignores.
pub(super) fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    options.write(true).create_new(true).open(path)
}
