//! Files that git ignores, and that a package would hold.

use std::collections::HashSet;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::disk_tree::{join, split_root};
use super::{Home, Input};
use crate::outcome::fault;
use crate::terminal::visible;
use crate::{disk, git};

/// How many files one message names.
const NAMED: usize = 20;

impl Input {
    /// Fails if git ignores a file of the package, unless it ignores the skill's whole folder.
    ///
    /// Git itself is asked where it can be, since only it knows which files are tracked and what the
    /// user's own settings ignore. Otherwise the `.gitignore` files of the input decide.
    pub fn ensure_none_ignored(&self) -> Result<()> {
        let ignored = self.ask_git().unwrap_or_else(|| self.skill.git_ignored().collect());
        if ignored.is_empty() {
            return Ok(());
        }
        let named =
            ignored.iter().take(NAMED).map(|file| format!("\n  {}", visible(&self.label_of(file))));
        let more =
            (ignored.len() > NAMED).then(|| format!("\n  and {} more", ignored.len() - NAMED));
        Err(fault!(
            "git ignores files that would be in the package of {}:{}\n\
             name them in the skill's .skillignore to leave them out, or there after a `!` to keep them",
            visible(self.skill.path()),
            named.chain(more).collect::<String>()
        ))
    }

    fn ask_git(&self) -> Option<Vec<&str>> {
        let Home::Folder(folder) = &self.home else { return None };
        let folder = folder.canonicalize().ok()?;
        disk::up_to_repository(&folder).last().filter(|top| top.join(".git").exists())?;
        let (root, _) = split_root(&folder);
        let files: Vec<_> =
            self.skill.sources().map(|(path, from)| (path, join(&root, &from.path))).collect();
        let ignored = check_ignore(&folder, files.iter().map(|(_, real)| &**real), &[])?;
        if ignored.is_empty() {
            return Some(Vec::new());
        }
        let mut own = files.iter().filter(|(_, real)| real.starts_with(&folder));
        let is_whole = own.all(|(_, real)| ignored.contains(real))
            || !check_ignore(&folder, [&*folder], &["--no-index"])?.is_empty();
        let counts =
            |real: &PathBuf| ignored.contains(real) && !(is_whole && real.starts_with(&folder));
        Some(files.iter().filter(|(_, real)| counts(real)).map(|(path, _)| *path).collect())
    }
}

/// Those of `paths` that git ignores. `None` if git is missing or refuses the repository.
fn check_ignore<'a>(
    folder: &Path,
    paths: impl IntoIterator<Item = &'a Path>,
    options: &[&str],
) -> Option<HashSet<PathBuf>> {
    let list: Vec<_> = paths.into_iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
    let mut input = tempfile::tempfile().ok()?;
    input.write_all(&list.join(&0)).and_then(|()| input.rewind()).ok()?;
    let mut git = git::command(folder);
    let output =
        git.args(["check-ignore", "--stdin", "-z"]).args(options).stdin(input).output().ok()?;
    let ignored = output.stdout.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    matches!(output.status.code(), Some(0 | 1))
        .then(|| ignored.map(|path| join(folder, path)).collect())
}
