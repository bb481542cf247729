//! A registry's backup on disk: `records.jsonl`, and `packages/HEX.zip` for each package.
//!
//! `records.jsonl` is renamed into place last, so a folder that has it holds a complete backup.

mod records;

use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
pub use records::{Draft, Header, Records, Summary};
use skillpin_core::{Digest, is_litter};

use crate::system::disk::{self, At, TEMP_PREFIX, if_present, label};

const RECORDS: &str = "records.jsonl";
const PACKAGES: &str = "packages";
const LOCK: &str = ".lock";

pub struct Backup {
    path: PathBuf,
}

impl Backup {
    /// `path` is the backup's folder, or its `records.jsonl`, which shell completion tends to add.
    pub fn at(path: &Path) -> Self {
        let is_records = path.ends_with(RECORDS) && path.is_file();
        Self { path: if is_records { disk::parent(path) } else { path }.into() }
    }

    pub fn label(&self) -> String {
        label(&self.path)
    }

    pub fn is_complete(&self) -> bool {
        self.path.join(RECORDS).is_file()
    }

    pub fn records(&self) -> Result<Records> {
        let name = self.label();
        if !self.path.metadata().at("read", &self.path)?.is_dir() {
            bail!("{name} is not a folder; if it is an archive of a backup, unpack it first");
        } else if !self.is_complete() && self.path.join(PACKAGES).is_dir() {
            bail!("the backup in {name} was never finished: it has no {RECORDS}");
        } else if !self.is_complete() {
            bail!("{name} is not a backup: it has no {RECORDS}");
        }
        Records::open(&self.path.join(RECORDS))
    }

    /// `None` if the package is missing or damaged.
    pub fn package(&self, digest: Digest) -> Result<Option<Vec<u8>>> {
        let path = self.package_path(digest);
        let bytes = if_present(fs::read(&path)).at("read", &path)?;
        Ok(bytes.filter(|bytes| Digest::of(bytes) == digest))
    }

    pub fn package_path(&self, digest: Digest) -> PathBuf {
        self.path.join(PACKAGES).join(format!("{}.zip", digest.hex()))
    }

    /// Creates the folder with mode 0700, and locks it against other backups until the result is
    /// dropped.
    pub fn lock(&self) -> Result<File> {
        let is_ours = |name: &str| [RECORDS, PACKAGES, LOCK].contains(&name);
        if !self.is_complete() {
            let mut names = names_in(&self.path)?.into_iter();
            if let Some(name) = names.find(|name| !is_ours(name) && !is_litter(name)) {
                bail!("{} holds other files, such as {name}; name a new folder", self.label());
            }
        }
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(self.path.join(PACKAGES)).at("create", &self.path)?;
        let lock = File::create(self.path.join(LOCK)).at("write", &self.path)?;
        lock.try_lock().with_context(|| format!("another backup is writing {}", self.label()))?;
        Ok(lock)
    }

    pub fn draft(&self, header: &Header) -> Result<Draft> {
        Draft::new(&self.path, header)
    }

    /// Renames `records` into place, then removes temporary files and unreferenced packages.
    pub fn commit(&self, records: Records) -> Result<Summary> {
        let packages = self.path.join(PACKAGES);
        sync_directory(&packages)?;
        let summary = records.persist(&self.path.join(RECORDS))?;
        sync_directory(&self.path)?;

        let is_unused = |name: &str| {
            let digest = name.strip_suffix(".zip").and_then(|hex| Digest::from_hex(hex).ok());
            digest.is_some_and(|digest| !summary.packages.contains_key(&digest))
        };
        for folder in [&self.path, &packages] {
            for name in names_in(folder)? {
                if name.starts_with(TEMP_PREFIX) || folder == &packages && is_unused(&name) {
                    fs::remove_file(folder.join(&name)).at("remove", &folder.join(&name))?;
                }
            }
        }
        Ok(summary)
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = if_present(fs::read_dir(folder)).at("read", folder)?.into_iter().flatten();
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.collect::<std::io::Result<_>>().at("read", folder)
}

/// Fsyncs a folder, so that renames in it survive a power cut. Windows has no equivalent.
fn sync_directory(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder).and_then(|folder| folder.sync_all()).at("write", folder)?;
    }
    Ok(())
}
