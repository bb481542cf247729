//! The per-user cache of packages and small JSON values. It is safe to delete at any time.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, fs};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skillpin_core::{Digest, Package};
use walkdir::{DirEntry, WalkDir};

use super::routes;
use crate::system::disk::{self, At};
use crate::system::{jobs, terminal};

/// How far each publisher's audit has read its registry's log.
pub const AUDITS: &str = "audits";
pub const CHECKS: &str = "checks";
pub const INDEX_HASHES: &str = "index-hashes";
pub const JOBS: &str = "jobs";
pub const OMISSIONS: &str = "omissions";
const PACKAGES: &str = "packages";
/// Which digests are known to be versions of which skill.
pub const VERSIONS: &str = "versions";
const KINDS: [&str; 7] = [AUDITS, CHECKS, INDEX_HASHES, JOBS, OMISSIONS, PACKAGES, VERSIONS];

/// The cached package with this digest. A corrupt file is a cache miss.
pub fn package(digest: Digest) -> Option<Package> {
    let path = package_path(digest).ok()?;
    jobs::about_to_read(path.metadata().ok()?.len());
    routes::verify_package(&fs::read(path).ok()?, digest)
}

/// A package that is needed again later, and until then is left to the cache if it is there.
pub enum Kept {
    Held(Package),
    Cached(Digest),
}

impl Kept {
    /// For a smaller package, reading it again costs more than the memory is worth.
    const HELD_BYTES: usize = 64 * 1024;

    pub fn new(package: Package) -> Self {
        match package.bytes().len() > Self::HELD_BYTES && has(&package) {
            true => Self::Cached(package.digest()),
            false => Self::Held(package),
        }
    }

    pub fn get(&self) -> Result<Cow<'_, Package>> {
        match self {
            Self::Held(package) => Ok(Cow::Borrowed(package)),
            Self::Cached(digest) => (package(*digest).map(Cow::Owned))
                .context("the cache was cleared meanwhile; run the command again"),
        }
    }
}

fn has(package: &Package) -> bool {
    let Ok(Ok(mut file)) = package_path(package.digest()).map(File::open) else { return false };
    let mut read = vec![0; 64 * 1024];
    package.bytes().chunks(read.len()).all(|piece| {
        let read = &mut read[..piece.len()];
        file.read_exact(read).is_ok() && read == piece
    }) && file.read(&mut read).is_ok_and(|more| more == 0)
}

pub fn store_package(package: &Package) {
    if !has(package) {
        let path = package_path(package.digest());
        warn_once(path.and_then(|path| disk::write_disposable(&path, package.bytes())));
    }
}

pub fn read_json<T: DeserializeOwned>(kind: &str, key: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(entry_path(kind, key).ok()?).ok()?).ok()
}

pub fn write_json(kind: &str, key: &str, value: &impl Serialize) {
    let write = |path: PathBuf| disk::write_disposable(&path, &serde_json::to_vec(value)?);
    warn_once(entry_path(kind, key).and_then(write));
}

/// The file for a cache entry. `key` is hashed, so it may be any text.
pub fn entry_path(kind: &str, key: &str) -> Result<PathBuf> {
    Ok(folder()?.join(kind).join(Digest::of(key.as_bytes()).hex()))
}

fn package_path(digest: Digest) -> Result<PathBuf> {
    Ok(folder()?.join(PACKAGES).join(format!("{}.zip", digest.hex())))
}

/// Each file of the cache, with its size. The folder may be shared, so only our own names count.
pub fn files() -> Result<Vec<(PathBuf, u64)>> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let hex = name.strip_suffix(".zip").unwrap_or(&name);
        entry.file_type().is_file()
            && (format!("sha256:{hex}").parse::<Digest>().is_ok()
                || name.starts_with(disk::TEMP_PREFIX))
    };
    let folder = folder()?;
    let entries =
        KINDS.iter().flat_map(|kind| WalkDir::new(folder.join(kind)).max_depth(1)).flatten();
    Ok(entries
        .filter(is_ours)
        .filter_map(|it| Some((it.path().into(), it.metadata().ok()?.len())))
        .collect())
}

pub fn remove(file: &Path) -> Result<()> {
    disk::if_present(fs::remove_file(file)).at("remove", file).map(drop)
}

pub fn folder() -> Result<PathBuf> {
    match env::var_os("SKILLPIN_CACHE").filter(|path| !path.is_empty()) {
        Some(path) => Ok(path.into()),
        None => Ok(etcetera::choose_base_strategy()?.cache_dir().join("skillpin")),
    }
}

/// A failed cache write does not fail the command. Only the first one prints a warning.
fn warn_once(written: Result<()>) {
    static WARNING: Once = Once::new();
    if let Err(error) = written {
        WARNING.call_once(|| terminal::warn(format_args!("nothing is cached: {error:#}")));
    }
}
