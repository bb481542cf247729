//! Replaces or removes a folder, so that a kill at any moment loses nothing.
//!
//! The work is done in a stage: a folder beside it, with the replacement in `new`. The old files
//! end up in the stage's `new` or `old`.
//!
//! A rename is not always possible. Windows refuses one while a program has the folder or anything
//! in it open, as a file watcher does. Then the contents are moved instead, first out and then in,
//! and a marker in the stage tells [`recover`] which of the two was under way.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::{At, if_present};

const MOVING_OUT: &str = "moving-out";
const MOVING_IN: &str = "moving-in";

/// Moves the stage's `new` to `path`. A symlink at `path` is moved, not followed.
///
/// On Linux and macOS this is an atomic exchange where the file system supports it.
pub fn replace(path: &Path, stage: &Path) -> Result<()> {
    let new = stage.join("new");
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &new, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let rename =
        || if_present(fs::rename(path, stage.join("old"))).and_then(|_| fs::rename(&new, path));
    rename().or_else(|_| move_out_and_in(path, stage))
}

/// Moves `path` into a stage that has no `new`.
pub fn remove(path: &Path, stage: &Path) -> Result<()> {
    if_present(fs::rename(path, stage.join("old")))
        .map(drop)
        .or_else(|_| move_out_and_in(path, stage))
}

/// Leaves `path` with all of its old files or all of its new ones, if a move was interrupted.
pub fn recover(path: &Path, stage: &Path) -> Result<()> {
    for (name, side) in [(MOVING_OUT, "old"), (MOVING_IN, "new")] {
        let marker = stage.join(name);
        if marker.is_file() {
            merge(&stage.join(side), path)?;
            if name == MOVING_IN {
                remove_empty_folders(path);
            }
            fs::remove_file(&marker).at("remove", &marker)?;
        }
    }
    Ok(())
}

fn move_out_and_in(path: &Path, stage: &Path) -> Result<()> {
    let marker = stage.join(MOVING_OUT);
    fs::File::create_new(&marker).at("change", path)?;
    let moved_out = merge(path, &stage.join("old"))
        .and_then(|()| fs::rename(&marker, stage.join(MOVING_IN)).at("change", path));
    recover(path, stage).and(moved_out)
}

/// Moves `from` to `to`, whole or else entry by entry. It follows no symlink, and a file that is
/// already there stays.
pub fn merge(from: &Path, to: &Path) -> Result<()> {
    let kind = |path: &Path| path.symlink_metadata().ok().map(|it| it.is_dir());
    match (kind(from), kind(to)) {
        (None, _) | (_, Some(false)) => return Ok(()),
        (Some(false), _) => {
            remove_empty_folders(to);
            return fs::rename(from, to).at("move", from);
        }
        (Some(true), None) if fs::rename(from, to).is_ok() => return Ok(()),
        (Some(true), None) => fs::create_dir(to).at("create", to)?,
        (Some(true), Some(true)) => {}
    }
    let entries: io::Result<Vec<_>> = fs::read_dir(from).and_then(Iterator::collect);
    entries.at("read", from)?.iter().try_for_each(|it| merge(&it.path(), &to.join(it.file_name())))
}

/// One that is held open may stay, which does no harm.
fn remove_empty_folders(path: &Path) {
    let entries = WalkDir::new(path).follow_root_links(false).contents_first(true);
    for entry in entries.into_iter().flatten().filter(|entry| entry.file_type().is_dir()) {
        let _ = fs::remove_dir(entry.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::disk::label;

    /// Makes these files, or folders if they end in `/`, runs `change`, and lists what `skill` has.
    /// Each file holds the path that it started at.
    fn after(files: &str, change: fn(&Path, &Path) -> Result<()>) -> String {
        let root = tempfile::tempdir().unwrap();
        for file in files.split(' ') {
            let (folder, name) = file.rsplit_once('/').unwrap();
            fs::create_dir_all(root.path().join(folder)).unwrap();
            if !name.is_empty() {
                fs::write(root.path().join(file), file).unwrap();
            }
        }
        let (path, stage) = (root.path().join("skill"), root.path().join("stage"));
        change(&path, &stage).unwrap();
        assert!(!stage.join(MOVING_OUT).exists() && !stage.join(MOVING_IN).exists());
        let entries = WalkDir::new(&path).min_depth(1).sort_by_file_name().into_iter().flatten();
        let shown = entries.map(|it| {
            let name = label(it.path().strip_prefix(&path).unwrap());
            fs::read_to_string(it.path())
                .map_or(format!("{name}/"), |from| format!("{name}={from}"))
        });
        shown.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn contents_are_moved_when_the_folder_cannot_be() {
        // With something in `old`, no system can rename a folder onto it.
        let old = "skill/a skill/b/c skill/gone/d stage/old/b/ stage/old/gone/";
        let both = format!("{old} stage/new/a/x stage/new/b");
        assert_eq!(after(&both, move_out_and_in), "a/ a/x=stage/new/a/x b=stage/new/b");
        assert_eq!(after(old, remove), "");
    }

    #[test]
    fn a_move_out_that_was_killed_is_undone() {
        let files = "stage/moving-out skill/a/x stage/old/a/y stage/old/b stage/new/c";
        assert_eq!(after(files, recover), "a/ a/x=skill/a/x a/y=stage/old/a/y b=stage/old/b");
    }

    #[test]
    fn a_move_in_that_was_killed_is_finished() {
        let files = "stage/moving-in skill/a/x skill/gone/ stage/new/a/x stage/new/a/y stage/old/b";
        assert_eq!(after(files, recover), "a/ a/x=skill/a/x a/y=stage/new/a/y");
    }
}
