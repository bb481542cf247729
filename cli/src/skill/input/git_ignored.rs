//! Finds files that git ignores but that a package would include.

use std::collections::{HashMap, HashSet};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use skillpin_core::LeftOut;

use super::disk_tree::{join, split_root};
use super::{Input, InputPath};
use crate::system::exit::fault;
use crate::system::terminal::visible;
use crate::system::{disk, git};

/// The maximum number of files that one message lists.
const NAMED: usize = 20;

impl Input {
    /// Fails if git ignores a file of the package, unless it ignores the skill's whole folder.
    ///
    /// It runs `git check-ignore` where possible, since only git knows the tracked files and the
    /// user's global ignore rules. Otherwise it uses the input's `.gitignore` files.
    pub fn ensure_none_ignored(&self) -> Result<()> {
        if matches!(self.origin, InputPath::Commit(_)) {
            return Ok(());
        }
        let by =
            |kind| self.skill.ignored().filter(move |it| it.1 == kind).map(|it| it.0).collect();
        let (mut who, mut ignored): (_, Vec<_>) =
            ("a .skillignore above the skill", by(LeftOut::Skillignore));
        if ignored.is_empty() {
            (who, ignored) = ("git", self.ask_git().unwrap_or_else(|| by(LeftOut::Gitignore)));
        }
        if ignored.is_empty() {
            return Ok(());
        }
        let named =
            ignored.iter().take(NAMED).map(|file| format!("\n  {}", visible(&self.label_of(file))));
        let more =
            (ignored.len() > NAMED).then(|| format!("\n  and {} more", ignored.len() - NAMED));
        Err(fault!(
            "{who} ignores files that would be in the package of {}:{}\n\
             name them in the skill's .skillignore to leave them out, or there after a `!` to keep them",
            visible(self.skill.path()),
            named.chain(more).collect::<String>()
        ))
    }

    fn ask_git(&self) -> Option<Vec<&str>> {
        let InputPath::Folder(folder) = &self.origin else { return None };
        let folder = folder.canonicalize().ok()?;
        let own_repository = repository(&folder)?;
        let (root, _) = split_root(&folder);
        let files: Vec<_> =
            self.skill.sources().map(|(path, from)| (path, join(&root, &from.path))).collect();
        // Git rejects paths inside a submodule, so ask each repository about its own files.
        let mut by_repository: HashMap<_, Vec<_>> = HashMap::new();
        let mut known = HashMap::new();
        for (_, real) in &files {
            let parent = disk::parent(real);
            let top =
                known.entry(parent).or_insert_with(|| repository(parent).unwrap_or(own_repository));
            by_repository.entry(*top).or_default().push(&**real);
        }
        let mut ignored =
            check_ignore(&folder, by_repository.remove(own_repository).unwrap_or_default(), &[])?;
        for (top, paths) in by_repository {
            ignored.extend(check_ignore(top, paths, &[]).unwrap_or_default());
        }
        if ignored.is_empty() {
            return Some(Vec::new());
        }
        let mut own = files.iter().filter(|(_, real)| real.starts_with(&folder));
        let around = folder.ancestors().take_while(|it| *it != own_repository);
        let mut wholes = check_ignore(&folder, around, &["--no-index"])?;
        wholes.extend(own.all(|(_, real)| ignored.contains(real)).then(|| folder.clone()));
        let counts = |real: &PathBuf| {
            ignored.contains(real) && !wholes.iter().any(|it| real.starts_with(it))
        };
        Some(files.iter().filter(|(_, real)| counts(real)).map(|(path, _)| *path).collect())
    }
}

/// The `folders` that git ignores, in the repository that contains `start`.
pub fn ignored_folders(start: &Path, folders: &[PathBuf]) -> HashSet<PathBuf> {
    let Some(top) = repository(start) else { return HashSet::new() };
    // Git cannot see into a nested repository, so ask about that repository's root.
    let outermost = |folder: &'_ Path| {
        let inner =
            folder.ancestors().take_while(|it| *it != top).filter(|it| it.join(".git").exists());
        inner.last().unwrap_or(folder).to_owned()
    };
    let asked: Vec<_> =
        folders.iter().filter(|it| it.starts_with(top)).map(|it| (it, outermost(it))).collect();
    let ignored = check_ignore(top, asked.iter().map(|it| &*it.1), &[]).unwrap_or_default();
    asked.into_iter().filter(|it| ignored.contains(&it.1)).map(|it| it.0.clone()).collect()
}

fn repository(folder: &Path) -> Option<&Path> {
    disk::up_to_repository(folder).last().filter(|top| top.join(".git").exists())
}

/// The `paths` that git ignores. `None` if git is missing or rejects the repository.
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
