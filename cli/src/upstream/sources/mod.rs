//! Asks a locked skill's source whether the skill is current, outdated or withdrawn.

mod fetcher;
mod git;
mod pinned;
mod well_known;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use fetcher::Fetcher;
use git::Clones;
pub use pinned::cache_status;

use crate::project::inspect::{self, find_skill};
use crate::project::lock::{Entry, Source};
use crate::project::{Project, SourceCheck, SourceStatus};
use crate::system::{disk, terminal};

/// Checks each entry against its source, and caches the results.
pub fn ask(project: &Project, entries: &[&Entry]) -> Result<Vec<Result<SourceCheck>>> {
    let clones = Clones::for_entries(entries);
    terminal::in_parallel("Asking", entries, |entry| {
        let check = match (&entry.pin, &entry.source) {
            (Some(pin), _) => pinned::ask(&Fetcher::default().client(pin)?, pin)?,
            (_, Source::WellKnown(url)) => well_known::ask(entry, url)?,
            (_, Source::Folder(folder)) => {
                compare(entry, find_skill(folder, &entry.name, &project.install_dirs(entry)?)?)?
            }
            (_, Source::Git { url, revision, skill_md }) => match clones.get(url, revision)? {
                Some(clone) => compare(entry, in_clone(clone, entry, skill_md.as_deref())?)?,
                None => {
                    SourceCheck::now(SourceStatus::Gone, Some("its branch or tag is gone".into()))
                }
            },
            (_, Source::Unknown(_)) => bail!("its kind of source is not known"),
        };
        Ok(check.save(&SourceCheck::key(entry)))
    })
}

fn compare(entry: &Entry, source: Option<PathBuf>) -> Result<SourceCheck> {
    let status = match source {
        None => SourceStatus::Gone,
        Some(_) if entry.hash.is_none() => bail!("the lock has no hash to compare with"),
        Some(folder) if inspect::matches_source(entry, &folder)? => SourceStatus::Current,
        Some(_) => SourceStatus::Outdated,
    };
    Ok(SourceCheck::now(status, None))
}

/// Finds the skill at its locked path in the clone, or else by name. A symlink out of the clone is
/// not followed.
fn in_clone(clone: &Path, entry: &Entry, skill_md: Option<&str>) -> Result<Option<PathBuf>> {
    let clone = disk::resolve(clone)?;
    let inside = |path: PathBuf| path.canonicalize().ok().filter(|real| real.starts_with(&clone));
    match skill_md.map(|path| clone.join(path)).filter(|file| file.is_file()) {
        Some(file) => Ok(inside(disk::parent(&file).into())),
        None => Ok(find_skill(&clone, &entry.name, &[])?.and_then(inside)),
    }
}
