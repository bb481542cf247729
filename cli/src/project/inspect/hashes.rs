//! The hashes that the `skills` CLI puts in a lock.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use sha1::{Digest as _, Sha1};
use skillpin_core::{Digest, Package, SKILL_MD, foreign_hash};

use crate::skill::convert::package_of;
use crate::skill::tree::{self, Files};

pub const ENGLISH: &str = "en";
/// English, and the locales whose collation differs from it.
const LANGUAGES: &str = "en cs da es et fi hr hu is lt lv nb pl ro sk sl sv tr vi \
                         ar el he hi ja ko ru th uk zh zh-Hant";

/// Checks `files` against `hash`, and returns the locale whose sort order reproduces it.
///
/// A 40-digit hash is a git tree ID, which has no locale and counts as English. `executable` gives
/// the file modes for that case.
pub fn language_of(
    hash: &str,
    files: &Files,
    executable: &dyn Fn(&str) -> bool,
) -> Result<Option<&'static str>> {
    if hash.len() == 40 {
        // A download loses file modes, so also try treating every script as executable.
        let is_script = |path: &str| files[path].starts_with(b"#!");
        let is_it = |modes: &dyn Fn(&str) -> bool| {
            let id = git_tree(files.keys().map(|path| (&**path, &**path)).collect(), files, modes);
            hex::encode(id) == hash
        };
        return Ok((is_it(executable) || is_it(&is_script)).then_some(ENGLISH));
    }
    let mut tried = HashSet::new();
    for language in LANGUAGES.split(' ') {
        let collator = tree::collator(language)?;
        let collate = |a: &str, b: &str| collator.compare(a, b);
        let mut order: Vec<_> = files.keys().collect();
        order.sort_by(|a, b| collate(a, b));
        if tried.insert(order) && foreign_hash::skills_cli(tree::borrowed(files), collate) == hash {
            return Ok(Some(language));
        }
    }
    Ok(None)
}

/// Computes a git tree ID. Each of `paths` is a path relative to this tree, and its key in `files`.
fn git_tree(paths: Vec<(&str, &str)>, files: &Files, executable: &dyn Fn(&str) -> bool) -> Vec<u8> {
    // Git sorts a folder as if its name ended in `/`.
    let mut children: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (path, full) in paths {
        let (child, rest) = path.split_at(path.find('/').map_or(path.len(), |slash| slash + 1));
        children.entry(child).or_default().push((rest, full));
    }
    let mut listing = Vec::new();
    for (child, inside) in children {
        let full = inside[0].1;
        let (mode, id) = match child.ends_with('/') {
            true => ("40000", git_tree(inside, files, executable)),
            false if executable(full) => ("100755", git_object("blob", &files[full])),
            false => ("100644", git_object("blob", &files[full])),
        };
        listing.extend(format!("{mode} {}\0", child.trim_end_matches('/')).bytes().chain(id));
    }
    git_object("tree", &listing)
}

fn git_object(kind: &str, content: &[u8]) -> Vec<u8> {
    let head = format!("{kind} {}\0", content.len());
    Sha1::new().chain_update(head).chain_update(content).finalize().to_vec()
}

pub fn digest(files: &Files) -> Option<Digest> {
    package_of(files).as_ref().map(Package::digest)
}

/// Whether `served`, a digest from a well-known index, is the digest of these files.
///
/// An archive's digest can be matched only if the archive was a canonical package.
pub fn match_served_digest(files: &Files, served: Digest) -> bool {
    let lone = files.get(SKILL_MD).filter(|_| files.len() == 1).map(|bytes| Digest::of(bytes));
    [lone, Some(served_digest_of_files(files)), digest(files)].contains(&Some(served))
}

/// The digest that the `skills` CLI records for an old-style index, which publishes no digests.
pub fn served_digest_of_files(files: &Files) -> Digest {
    let mut files: Vec<_> = tree::borrowed(files).collect();
    files.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    let parts = files.iter().flat_map(|(path, bytes)| [path.as_bytes(), b"\0", bytes, b"\0"]);
    Digest::of(&parts.collect::<Vec<_>>().concat())
}
