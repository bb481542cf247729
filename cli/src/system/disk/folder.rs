//! Creates and replaces skill folders atomically.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use skillpin_core::Package;

use super::{At, TEMP_PREFIX, file, if_present, label, parent};

/// Unpacks `package` at `path`, which must be missing or an empty folder.
pub fn create_folder(path: &Path, package: &Package) -> Result<()> {
    let empty = || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(path.symlink_metadata().is_err() || empty(), "{} already exists", label(path));
    fs::create_dir_all(parent(path)).at("create", parent(path))?;
    let scratch =
        tempfile::Builder::new().prefix(TEMP_PREFIX).tempdir_in(parent(path)).at("create", path)?;
    let draft = scratch.path().join("skill");
    unpack(&draft, package)?;
    fs::rename(&draft, path).at("create", path)
}

/// Writes a package's files into a new folder, and fsyncs each one.
pub fn unpack(folder: &Path, package: &Package) -> Result<()> {
    fs::create_dir(folder).at("create", folder)?;
    for packed in package.files() {
        // On Windows, a component such as `C:` would escape the folder.
        let is_name =
            |part| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
        ensure!(packed.path.split('/').all(is_name), "this system cannot write {}", packed.path);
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

/// Moves `new` to `path`. The old folder ends up at `new` or `aside`. A symlink is moved, not
/// followed.
///
/// On Linux and macOS this is an atomic exchange where the file system supports it.
pub fn replace_folder(path: &Path, new: &Path, aside: &Path) -> Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, new, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    if_present(fs::rename(path, aside)).at("replace", path)?;
    fs::rename(new, path).at("create", path)
}
