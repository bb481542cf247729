//! What replacing or removing an installed folder would keep, and what it would lose.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use skillpin_core::Package;

use super::sources::Fetcher;
use crate::project::inspect::{self, Change, Changed, normalize};
use crate::project::lock::Entry;
use crate::project::{
    DiskCopy, Project, in_litter, is_local, is_repository, local_part, path_prefixes,
};
use crate::skill::input::Folder;
use crate::system::disk::label;
use crate::system::exit::fault;
use crate::system::terminal::{self, in_words, visible};

#[derive(Default)]
pub struct Replacement {
    /// Local files and folders, such as `.env`, that are moved into the new folder.
    pub kept: BTreeSet<String>,
    /// Descriptions of what cannot be fetched again. Discarding it needs `--force`.
    pub lost: Vec<String>,
    /// How the folder differs from the new package, if that is also the one it was installed from.
    changes: Option<Vec<Changed>>,
}

/// The paths of a folder that a package made from it would leave out.
struct LeftOutPaths(BTreeSet<String>);

impl LeftOutPaths {
    fn read(folder: &Path) -> Result<Self> {
        let skill = Folder::source(folder)?.read()?;
        Ok(Self(skill.left_out().keys().map(|it| it.trim_end_matches('/').into()).collect()))
    }

    /// The outermost part of `path` that an ignore file or its name leaves out.
    fn prefix_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        path_prefixes(path).find(|part| self.0.contains(&normalize(part))).or(local_part(path))
    }
}

impl Replacement {
    /// Plans to replace `on_disk`, which was installed for `entry`, with `new`. `None` removes it.
    pub fn plan(
        fetcher: &Fetcher,
        entry: Option<&Entry>,
        on_disk: &DiskCopy,
        new: Option<&Package>,
    ) -> Result<Self> {
        let Some(tree) = &on_disk.tree else {
            let lost = on_disk.path.exists().then(|| "the file that is there".into());
            return Ok(Self { lost: Vec::from_iter(lost), ..Self::default() });
        };
        if entry.is_some_and(|entry| entry.source.is_within(&on_disk.path)) {
            let path = label(&on_disk.path);
            return Err(fault!("{path} is the skill's own source, so it is not replaced"));
        }
        let left_out = LeftOutPaths::read(&on_disk.path)?;
        let old = entry
            .map(|it| installed_package(fetcher, it, on_disk, &left_out))
            .transpose()?
            .flatten();
        let (old_paths, new_paths) = (paths(old.as_ref()), paths(new));
        let is_extra = |path: &str| {
            left_out.prefix_of(path).is_some() && !old_paths.contains(&normalize(path))
        };

        let mut plan = Self::default();
        if !on_disk.is_vacant() {
            let files = old.iter().flat_map(Package::files).map(|file| (file.path, file.bytes));
            let changes = inspect::changes(files, on_disk)?;
            let edits =
                changes.iter().filter(|it| it.change != Change::LineEndings && !is_extra(&it.path));
            plan.lost
                .extend(edits.map(|it| format!("{} ({})", it.path, terminal::word(it.change))));
            let is_same = old.as_ref().zip(new).is_some_and(|(a, b)| a.digest() == b.digest());
            plan.changes = is_same.then_some(changes);
        }
        // Replacing a symlink leaves its target alone.
        if on_disk.path.is_symlink() {
            return Ok(plan);
        }
        for path in tree.nodes.keys().chain(&tree.skipped).filter(|path| is_extra(path)) {
            // A left-out folder moves whole, unless a package has files in it too.
            let is_unshared = |it: &&str| !uses(&old_paths, it) && !uses(&new_paths, it);
            plan.keep(path, left_out.prefix_of(path).filter(is_unshared), &new_paths);
        }
        // A name that is not valid Unicode was altered when it was listed, so it cannot be moved.
        plan.discard(|path| on_disk.path.join(path).symlink_metadata().is_err());
        if new.is_none() {
            plan.discard(|path| !in_litter(path) || is_repository(path));
            plan.kept.clear();
        }
        Ok(plan)
    }

    /// Keeps `whole`, or else `path` alone. It is lost if the new package needs its name.
    fn keep(&mut self, path: &str, whole: Option<&str>, new_paths: &BTreeSet<String>) {
        let collides =
            || uses(new_paths, path) || path_prefixes(path).any(|it| new_paths.contains(it));
        if whole.is_none() && collides() {
            self.lost.push(format!("{path} (the package has this name)"));
        } else {
            self.kept.insert(whole.unwrap_or(path).into());
        }
    }

    /// Whether the folder already has the new package's files, and only kept files besides.
    pub fn changes_no_file(&self) -> bool {
        let is_kept = |it: &Changed| {
            it.change == Change::Added && path_prefixes(&it.path).any(|it| self.kept.contains(it))
        };
        self.lost.is_empty() && self.changes.as_ref().is_some_and(|all| all.iter().all(is_kept))
    }

    /// For `install --force`: also discards the files that `verify` would reject or warn about.
    pub fn clean(&mut self, on_disk: &DiskCopy) {
        let runnable = on_disk.runnable_litter();
        self.discard(|path| {
            !is_local(path) || (runnable.iter().any(|it| it == path) && !is_repository(path))
        });
    }

    fn discard(&mut self, goes: impl Fn(&str) -> bool) {
        let named = |path: String| match is_repository(&path) {
            true => format!("{path} (it holds a git repository)"),
            false => path,
        };
        self.lost.extend(self.kept.extract_if(.., |path| goes(path)).map(named));
    }

    /// If anything would be lost, lists it in a warning with `force`, and in an error without.
    pub fn authorize(&self, project: &Project, on_disk: &DiskCopy, force: bool) -> Result<()> {
        match self.warning(project, on_disk, force) {
            Some(warning) if force => terminal::warn(warning),
            Some(refusal) => return Err(fault!("{refusal}")),
            None => {}
        }
        Ok(())
    }

    pub fn warning(&self, project: &Project, on_disk: &DiskCopy, force: bool) -> Option<String> {
        let (path, lost) = (project.label(&on_disk.path), in_words(&self.lost));
        let warning = match force {
            true => format!("--force discards from {path}: {lost}"),
            false => format!("{path} has local edits: {lost}; pass --force to discard them"),
        };
        (!self.lost.is_empty()).then(|| visible(&warning).into_owned())
    }
}

/// The package that the folder was installed from, against which local edits are found.
///
/// It need not be the pinned one: after a pull, a git-ignored folder still has the previous version.
fn installed_package(
    fetcher: &Fetcher,
    entry: &Entry,
    on_disk: &DiskCopy,
    left_out: &LeftOutPaths,
) -> Result<Option<Package>> {
    let Some(pin) = &entry.pin else {
        // The `skills` CLI copies only part of what it hashes, so its copy may not be the package.
        let is_intact = || inspect::is_intact(entry, on_disk);
        let hashed = if is_intact()? { None } else { fetcher.find_hashed(entry).ok() };
        return Ok(if is_intact()? {
            on_disk.package.clone()
        } else {
            hashed.map(|it| it.package)
        });
    };
    let is_version = |package: &Package| fetcher.is_version(pin, package.digest());
    let exact = on_disk.package.clone().filter(is_version);
    if exact.is_some() || on_disk.is_vacant() {
        return Ok(exact);
    }
    let without_extras = on_disk.package_without(|path| left_out.prefix_of(path).is_some())?;
    Ok(without_extras.filter(is_version).or_else(|| fetcher.package(pin, &[]).ok()))
}

/// Whether `paths` has a file or a folder called `name`.
fn uses(paths: &BTreeSet<String>, name: &str) -> bool {
    let (file, folder) = (normalize(name), normalize(name) + "/");
    paths.contains(&file)
        || paths.range(folder.clone()..).next().is_some_and(|it| it.starts_with(&folder))
}

fn paths(package: Option<&Package>) -> BTreeSet<String> {
    package.iter().flat_map(|it| it.files()).map(|file| file.path.into()).collect()
}
