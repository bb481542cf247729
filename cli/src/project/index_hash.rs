//! Corrects a pin whose digest is really the `skills` CLI's own hash.
//!
//! When that CLI cannot take a registry's archive, it falls back to the older index, which has no
//! digests. It then writes a hash of the files where the digest would be. Only the files show which
//! of the two an entry has.

use skillpin_core::{Digest, Package};

use super::inspect::served_digest_of_files;
use super::lock::{Entry, Lock, Pin};
use super::{DiskCopy, Project, is_local};
use crate::client::cache::{self, INDEX_HASHES};

/// The entry's pin, if the `skills` CLI wrote it and no package is known to have its digest.
pub fn in_doubt(entry: &Entry) -> Option<&Pin> {
    let is_theirs = |pin: &&Pin| pin.hosts.is_empty() && pin.source.registry().is_some();
    entry.pin.as_ref().filter(is_theirs).filter(|pin| cache::package(pin.digest).is_none())
}

pub fn is_of(package: &Package, hash: Digest) -> bool {
    let files = package.files().map(|file| (file.path.into(), file.bytes.into()));
    served_digest_of_files(&files.collect()) == hash
}

/// Caches the package that has `hash`, for later runs that have neither a copy nor a network.
pub fn remember(hash: Digest, package: &Package) {
    cache::store_package(package);
    cache::write_json(INDEX_HASHES, &hash.hex(), &package.digest());
}

/// Gives each such pin its real digest, from the cache or an installed copy.
pub(super) fn correct(project: &Project, lock: &mut Lock) {
    let corrected = |pin: &Pin| {
        let cached = cache::read_json(INDEX_HASHES, &pin.digest.hex()).and_then(cache::package);
        let dirs = project.install_dirs_of(pin).ok()?;
        let copies = dirs
            .iter()
            .filter_map(|dir| DiskCopy::read(&dir.path).ok()?.package_without(is_local).ok()?);
        let package = cached.into_iter().chain(copies).find(|it| is_of(it, pin.digest))?;
        Some(Pin { digest: package.digest(), ..pin.clone() })
    };
    let pins: Vec<_> = lock.entries().iter().filter_map(in_doubt).filter_map(corrected).collect();
    pins.into_iter().for_each(|pin| lock.assume(pin));
}
