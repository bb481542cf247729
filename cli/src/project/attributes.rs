//! Writes `.gitattributes` rules that stop git from converting the line endings of pinned skills,
//! which would change their digests.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::lock::Lock;
use super::{Project, Scope};
use crate::system::disk::{self, At, if_present};

const FILE: &str = ".gitattributes";
/// The markers around the generated lines. Lines outside them belong to the user.
const BEGIN: &str = "# Pinned by skillpin, so git must not convert their line endings";
const END: &str = "# End of the pinned skills";

/// Updates the `.gitattributes` in each of the hosts' `folders` to match the lock.
pub fn write(project: &Project, lock: &Lock, folders: &[PathBuf]) -> Result<()> {
    let is_in_git = project.root.ancestors().any(|it| it.join(".git").exists());
    if project.scope == Scope::User || !is_in_git {
        return Ok(());
    }
    let mut lines: HashMap<PathBuf, BTreeSet<_>> = HashMap::new();
    for entry in lock.entries().iter().filter(|entry| entry.pin.is_some()) {
        for dir in project.install_dirs(entry)? {
            let line = format!("/{}/** -text", entry.folder);
            lines.entry(disk::parent(&dir.path).into()).or_default().insert(line);
        }
    }
    for folder in folders.iter().filter(|folder| !folder.join(FILE).is_symlink()) {
        replace_ours(&folder.join(FILE), lines.get(folder).unwrap_or(&BTreeSet::new()))?;
    }
    Ok(())
}

fn replace_ours(path: &Path, ours: &BTreeSet<String>) -> Result<()> {
    let old = if_present(fs::read_to_string(path)).at("read", path)?.unwrap_or_default();
    let mut lines: Vec<_> = old.lines().collect();
    let find = |mark| lines.iter().position(|line| *line == mark);
    if let Some((begin, end)) = find(BEGIN).zip(find(END)).filter(|(begin, end)| begin < end) {
        lines.drain(begin..=end);
    }
    if !ours.is_empty() {
        lines.extend([BEGIN].into_iter().chain(ours.iter().map(String::as_str)).chain([END]));
    }
    match &lines[..] {
        _ if old.lines().eq(lines.iter().copied()) => Ok(()),
        [] => fs::remove_file(path).at("remove", path),
        _ => disk::write(path, (lines.join("\n") + "\n").as_bytes()),
    }
}
