//! Creates skill folders atomically.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use skillpin_core::{Package, windows_name_fault};

use super::{At, TEMP_PREFIX, file, label, parent};
use crate::system::exit::fault;
use crate::system::terminal::visible;

/// Unpacks `package` at `path`, which must be missing or an empty folder.
pub fn create_folder(path: &Path, package: &Package) -> Result<()> {
    ensure_writable(path, package)?;
    let empty = || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(path.symlink_metadata().is_err() || empty(), "{} already exists", label(path));
    fs::create_dir_all(parent(path)).at("create", parent(path))?;
    let scratch =
        tempfile::Builder::new().prefix(TEMP_PREFIX).tempdir_in(parent(path)).at("create", path)?;
    let draft = scratch.path().join("skill");
    unpack(&draft, package)?;
    fs::rename(&draft, path).at("create", path)
}

/// On Windows, refuses a package that cannot be unpacked at `path` under its own names.
///
/// Some of them, such as `aux.md`, could be created, but most programs could then neither read nor
/// delete them. One such as `C:` would escape the folder.
pub fn ensure_writable(path: &Path, package: &Package) -> Result<()> {
    if cfg!(windows) {
        let folder = path.file_name().unwrap_or_default().display();
        for file in package.files().map(|file| format!("{folder}/{}", file.path)) {
            if let Some(why) = file.split('/').find_map(windows_name_fault) {
                return Err(fault!("Windows cannot write {}: {why}", visible(&file)));
            }
        }
    }
    Ok(())
}

/// Writes the files of a package that passed [`ensure_writable`] into a new folder, and fsyncs each.
pub fn unpack(folder: &Path, package: &Package) -> Result<()> {
    fs::create_dir(folder).at("create", folder)?;
    for packed in package.files() {
        let path = folder.join(packed.path);
        let write = || -> io::Result<()> {
            fs::create_dir_all(parent(&path))?;
            let mut file = file::create(&path, if packed.is_executable() { 0o777 } else { 0o666 })?;
            file.write_all(packed.bytes)?;
            file.sync_all()
        };
        write().at("write", &path)?;
    }
    Ok(())
}
