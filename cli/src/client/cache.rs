//! The per-user cache of packages and small JSON values. It is safe to delete at any time.

use std::path::PathBuf;
use std::sync::Once;
use std::{env, fs};

use anyhow::Result;
use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skillpin_core::{Digest, Package};

use super::routes;
use crate::system::{disk, terminal};

/// The cached package with this digest. A corrupt file is a cache miss.
pub fn package(digest: Digest) -> Option<Package> {
    routes::verify_package(&fs::read(package_path(digest).ok()?).ok()?, digest)
}

pub fn store_package(package: &Package) {
    let path = package_path(package.digest());
    if !path.as_ref().is_ok_and(|path| fs::read(path).is_ok_and(|kept| kept == package.bytes())) {
        warn_once(path.and_then(|path| disk::write_private(&path, package.bytes())));
    }
}

pub fn read_json<T: DeserializeOwned>(kind: &str, key: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(entry_path(kind, key).ok()?).ok()?).ok()
}

pub fn write_json(kind: &str, key: &str, value: &impl Serialize) {
    let write = |path: PathBuf| disk::write_private(&path, &serde_json::to_vec(value)?);
    warn_once(entry_path(kind, key).and_then(write));
}

/// The file for a cache entry. `key` is hashed, so it may be any text.
pub fn entry_path(kind: &str, key: &str) -> Result<PathBuf> {
    Ok(folder()?.join(kind).join(Digest::of(key.as_bytes()).hex()))
}

fn package_path(digest: Digest) -> Result<PathBuf> {
    Ok(folder()?.join("packages").join(format!("{}.zip", digest.hex())))
}

fn folder() -> Result<PathBuf> {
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
