//! Compares installed skills with the lock. Nothing here uses the network.

mod changes;
mod gh;
mod hashes;
mod skills_cli;

use std::collections::BTreeSet;
use std::slice;

use anyhow::Result;
pub use changes::{Change, Changed, changes, lost_executable_bits, normalize};
pub use hashes::served_digest_of_files;
use serde::Serialize;
use skillpin_core::{HostId, Package};
pub use skills_cli::{HashMatch, SourceFiles};

use super::lock::{Entry, Pin};
use super::{DiskCopy, InstallDir, Project, is_local, local_part};
use crate::client::cache;
use crate::skill::convert::package_of;
use crate::skill::tree;

/// The result for one installed copy of a skill.
#[derive(Serialize)]
pub struct CopyReport {
    pub path: String,
    pub hosts: BTreeSet<HostId>,
    #[serde(flatten)]
    pub finding: Finding,
    /// Paths in the copy that no hash covers, such as `node_modules` or `.env`.
    pub left_out: Vec<String>,
}

#[derive(Serialize)]
pub struct Finding {
    pub state: Condition,
    /// Empty if the expected files are not available to compare with.
    pub changes: Vec<Changed>,
    pub notes: Vec<String>,
    /// Added files that packages leave out by name. They do not count as changes.
    #[serde(skip)]
    local: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Intact,
    /// `gh` recorded it, and it is not in the home folder.
    Elsewhere,
    /// The lock has no hash to compare the folder with.
    Unpinned,
    Modified,
    Missing,
}

impl Finding {
    fn new(state: Condition, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let notes = notes.into_iter().map(Into::into).collect();
        Self { state, changes: Vec::new(), notes, local: BTreeSet::new() }
    }

    fn plain(state: Condition) -> Self {
        Self::new(state, None::<String>)
    }
}

/// Inspects every copy of a lock entry, including missing ones.
pub fn entry(project: &Project, entry: &Entry) -> Result<Vec<CopyReport>> {
    let dirs = project.install_dirs(entry)?;
    let all = DiskCopy::all(&dirs)?;
    let inspect = |(dir, on_disk): (&InstallDir, &DiskCopy)| {
        let finding = match &entry.pin {
            _ if on_disk.is_vacant() && entry.is_from_gh => {
                Finding::new(Condition::Elsewhere, [gh::ELSEWHERE])
            }
            _ if on_disk.is_vacant() => Finding::plain(Condition::Missing),
            Some(pin) => pinned(entry, pin, on_disk, &all)?,
            None => skills_cli::inspect(entry, on_disk, &dirs)?,
        };
        let (path, hosts) = (project.label(&dir.path), dir.hosts.clone());
        let mut left_out = BTreeSet::from_iter(on_disk.runnable_litter());
        left_out.extend(finding.local.iter().cloned());
        Ok(CopyReport { path, hosts, finding, left_out: Vec::from_iter(left_out) })
    };
    dirs.iter().zip(&all).map(inspect).collect()
}

/// Whether a folder has the locked files. Lost executable bits are ignored.
pub fn is_intact(entry: &Entry, on_disk: &DiskCopy) -> Result<bool> {
    let finding = match &entry.pin {
        Some(pin) => pinned(entry, pin, on_disk, slice::from_ref(on_disk))?,
        None => skills_cli::inspect(entry, on_disk, &[])?,
    };
    Ok(finding.state == Condition::Intact
        || changes::are_all(&finding.changes, Change::NotExecutable))
}

/// The pinned package, from an installed copy or the cache.
pub fn find_package_locally(pin: &Pin, copies: &[DiskCopy]) -> Option<Package> {
    let mut packages = copies.iter().filter_map(|copy| copy.package.as_ref());
    let exact = packages.find(|it| it.digest() == pin.digest).cloned();
    let mended = || copies.iter().find_map(|on_disk| reconstruct_package(pin, on_disk).ok()?);
    exact.or_else(|| cache::package(pin.digest)).or_else(mended)
}

/// Rebuilds the pinned package from a copy that differs only in local files and line endings.
fn reconstruct_package(pin: &Pin, on_disk: &DiskCopy) -> Result<Option<Package>> {
    let Some(bare) = on_disk.package_without(is_local)? else { return Ok(None) };
    let converted = |end| {
        package_of(
            &bare
                .files()
                .map(|it| (it.path.into(), changes::with_line_endings(it.bytes, end)))
                .collect(),
        )
    };
    let mut candidates =
        [bare.clone()].into_iter().chain(["\n", "\r\n"].into_iter().filter_map(converted));
    Ok(candidates.find(|package| package.digest() == pin.digest))
}

fn pinned(entry: &Entry, pin: &Pin, on_disk: &DiskCopy, all: &[DiskCopy]) -> Result<Finding> {
    let is_exact = on_disk.digest() == Some(pin.digest);
    let package = if is_exact { on_disk.package.clone() } else { find_package_locally(pin, all) };
    let Some(package) = package else {
        let note = "the pinned package is not in the cache, so the files cannot be named; \
                    `skillpin install` fetches it";
        return Ok(Finding::new(Condition::Modified, [note]));
    };
    let files = || package.files().map(|file| (file.path, file.bytes));
    let mut finding = Finding::plain(Condition::Intact);
    for change in if is_exact { Vec::new() } else { changes(files(), on_disk)? } {
        match local_part(&change.path).filter(|_| change.change == Change::Added) {
            Some(part) => drop(finding.local.insert(part.into())),
            None => finding.changes.push(change),
        }
    }
    if changes::are_all(&finding.changes, Change::LineEndings) {
        if changes::converted_by_git(on_disk, &finding.changes) {
            finding.changes.clear();
            finding.notes.push("git has checked it out with CRLF line endings".into());
        } else {
            finding
                .notes
                .push(format!("{}; `skillpin install` restores them", changes::LINE_ENDINGS));
        }
    }
    // A pin without hosts is from the `skills` CLI, which sets no file modes and writes its own
    // hash.
    let is_ours = !pin.hosts.is_empty();
    finding
        .changes
        .extend(changes::lost_executable_bits(&package, on_disk).into_iter().filter(|_| is_ours));
    if !finding.changes.is_empty() {
        finding.state = Condition::Modified;
    } else if is_ours && entry.hash != Some(tree::skills_cli_hash(files())?) {
        // Other tools check only the folder hash, so it must describe the same files as the digest.
        let skill = pin.source.files().map(|_| format!(" --skill {}", entry.folder));
        let address = pin.source.address() + &skill.unwrap_or_default();
        let mend = format!("`skillpin add {address}` writes it again");
        finding.notes.push(format!("the lock's folder hash is not that of its digest; {mend}"));
        finding.state = Condition::Modified;
    }
    Ok(finding)
}
