//! The data folder.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

/// Holds the folder's lock, which the system releases however the process ends.
pub struct DataFolder {
    pub root: PathBuf,
    _lock: File,
}

impl DataFolder {
    pub fn open(root: &Path) -> Result<Self> {
        let opened = std::path::absolute(root).map_err(Into::into).and_then(Self::lock);
        opened.with_context(|| format!("cannot use {} for data", root.display()))
    }

    fn lock(root: PathBuf) -> Result<Self> {
        ensure!(
            !root.join("d1").exists(),
            "it belongs to `cargo xtask serve`, which has another format. Choose a new folder, and \
             move the registry with `skillpin admin backup` and `restore`"
        );
        create_private_folder(&root)?;
        let lock = File::create(root.join("lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another skillpin-server is using it"),
            locked => locked?,
        }
        let data = Self { root, _lock: lock };
        // The folder may have existed and be readable by others, so each part is private too.
        for folder in [data.root.join("database"), data.root.join("packages"), data.temporary()] {
            create_private_folder(&folder)?;
        }
        for entry in fs::read_dir(data.temporary())? {
            fs::remove_file(entry?.path())?;
        }
        // A package is written in one and renamed into the other. This file does not exist, and Linux
        // compares the file systems before it looks.
        let moved = fs::rename(data.temporary().join("probe"), data.root.join("packages/probe"));
        ensure!(
            !moved.is_err_and(|error| error.kind() == io::ErrorKind::CrossesDevices),
            "its `packages` and `incoming` folders must be on one file system"
        );
        sync_folder(&data.root)?;
        Ok(data)
    }

    pub fn database(&self) -> PathBuf {
        self.root.join("database/skillpin.sqlite")
    }

    /// For uploads and half-written packages. It is emptied at each start.
    pub fn temporary(&self) -> PathBuf {
        self.root.join("incoming")
    }

    /// The file that names where the packages are kept.
    pub fn store_record(&self) -> PathBuf {
        self.root.join("store")
    }

    pub fn record_store(&self, name: &str) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(self.temporary())?;
        writeln!(file, "{name}")?;
        file.as_file().sync_all()?;
        file.persist(self.store_record())?;
        sync_folder(&self.root)
    }
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes a new or renamed entry of the folder survive a power cut. Windows has no such call.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}
