//! What is kept between runs, outside every project. All of it may be deleted at any time.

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

/// The package of this digest. A damaged copy counts as none.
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

/// Where something of this kind is kept under any text as its key.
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

/// A command does its job even where there can be no cache.
fn warn_once(written: Result<()>) {
    static WARNING: Once = Once::new();
    if let Err(error) = written {
        WARNING.call_once(|| terminal::warn(format_args!("nothing is cached: {error:#}")));
    }
}
