//! Compares an installed copy with its expected files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Package, PackedFile, SkillPath};

use super::{Condition, Finding};
use crate::project::{DiskCopy, in_litter};
use crate::skill::tree::Files;
use crate::system::disk::{self, At};
use crate::system::git;

pub const LINE_ENDINGS: &str = "only line endings differ";

#[derive(Serialize)]
pub struct Changed {
    pub path: String,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Added,
    Removed,
    Modified,
    LineEndings,
    /// An executable file has lost its executable bit.
    NotExecutable,
}

/// A `Modified` finding that lists how `on_disk` differs from `expected`.
pub fn between<'a>(
    expected: impl Iterator<Item = (&'a str, &'a [u8])>,
    on_disk: &DiskCopy,
) -> Result<Finding> {
    let changes = changes(expected, on_disk)?;
    let endings = are_all(&changes, Change::LineEndings);
    Ok(Finding { changes, ..Finding::new(Condition::Modified, endings.then_some(LINE_ENDINGS)) })
}

/// Whether there are changes, and all are of this kind.
pub fn are_all(changes: &[Changed], kind: Change) -> bool {
    !changes.is_empty() && changes.iter().all(|it| it.change == kind)
}

/// The executable files of `package` that are not executable in `on_disk`. Always empty on Windows.
pub fn lost_executable_bits(package: &Package, on_disk: &DiskCopy) -> Vec<Changed> {
    let is_stuck = |path: &&str| {
        let node = on_disk.path.join(path).symlink_metadata();
        cfg!(unix) && node.is_ok_and(|it| it.is_file() && !disk::is_executable(&it))
    };
    let programs = package.files().filter(PackedFile::is_executable).map(|file| file.path);
    programs
        .filter(is_stuck)
        .map(|path| Changed { path: path.into(), change: Change::NotExecutable })
        .collect()
}

/// Whether these files differ only because git converted them to CRLF on checkout.
pub fn converted_by_git(on_disk: &DiskCopy, changes: &[Changed]) -> bool {
    let git = |arguments: &[&str]| {
        let output = git::command(&on_disk.path).args(arguments).output().ok();
        output
            .filter(|it| it.status.success())
            .map(|it| String::from_utf8_lossy(&it.stdout).into_owned())
    };
    let Some(listed) = git(&["ls-files", "--eol", "-z"]) else { return false };
    let converted = listed.split('\0').filter_map(|line| line.split_once('\t'));
    let converted =
        converted.filter(|(ends, _)| ends.split_whitespace().take(2).eq(["i/lf", "w/crlf"]));
    let converted: BTreeSet<_> = converted.map(|(_, path)| path).collect();
    changes.iter().all(|it| converted.contains(&*it.path))
        && git(&["diff", "--quiet", "--no-ext-diff", "--no-textconv", "--", "."]).is_some()
}

/// Normalises a path on disk to its form in a package.
pub fn normalize(path: &str) -> String {
    path.parse().map_or(path.into(), |it: SkillPath| it.to_string())
}

/// The files of `on_disk` that differ from `expected`, sorted by path.
pub fn changes<'a>(
    expected: impl Iterator<Item = (&'a str, &'a [u8])>,
    on_disk: &DiskCopy,
) -> Result<Vec<Changed>> {
    let mut expected: BTreeMap<String, _> = expected
        .filter(|it| !in_litter(it.0))
        .map(|(path, bytes)| (normalize(path), bytes))
        .collect();
    let mut changes = Vec::new();
    for (path, node) in on_disk.files() {
        let change = match expected.remove(&normalize(path)) {
            None => Change::Added,
            Some(bytes) if !node.is_file() || node.len() > 2 * bytes.len() as u64 => {
                Change::Modified
            }
            Some(bytes) => {
                match fs::read(on_disk.path.join(path)).at("read", &on_disk.path.join(path))? {
                    found if found == bytes => continue,
                    found if with_line_endings(&found, "\n") == with_line_endings(bytes, "\n") => {
                        Change::LineEndings
                    }
                    _ => Change::Modified,
                }
            }
        };
        changes.push(Changed { path: path.clone(), change });
    }
    changes.extend(expected.into_keys().map(|path| Changed { path, change: Change::Removed }));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(changes)
}

/// Whether `is_right` accepts these files after converting them all to LF, or all to CRLF.
pub fn only_line_endings(
    files: &[(&str, &[u8])],
    is_right: impl Fn(&Files) -> Result<bool>,
) -> Result<bool> {
    let all =
        |end| files.iter().map(|&(path, it)| (path.into(), with_line_endings(it, end))).collect();
    Ok(is_right(&all("\n"))? || is_right(&all("\r\n"))?)
}

/// Converts line endings as git does: a file with a NUL byte is binary, and is not changed.
pub fn with_line_endings(bytes: &[u8], end: &str) -> Vec<u8> {
    if bytes.contains(&0) {
        return bytes.into();
    }
    let mut converted = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
            Some(words) => converted.extend(words.iter().chain(end.as_bytes())),
            None => converted.extend(line),
        }
    }
    converted
}
