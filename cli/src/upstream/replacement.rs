//! What replacing or removing an installed folder would keep, and what it would lose.

use std::collections::BTreeSet;

use anyhow::Result;
use skillpin_core::Package;

use super::sources::Fetcher;
use crate::project::inspect::{self, Change, normalize};
use crate::project::lock::Pin;
use crate::project::{
    DiskCopy, Project, in_litter, is_local, is_repository, local_part, path_prefixes,
};
use crate::skill::input::Folder;
use crate::system::exit::fault;
use crate::system::terminal::{self, in_words, visible};

#[derive(Default)]
pub struct Replacement {
    /// The files and folders that no package would have. They move into the new folder.
    pub kept: BTreeSet<String>,
    /// What cannot be fetched again, and so goes only with `--force`.
    pub lost: Vec<String>,
}

impl Replacement {
    /// `held` was installed for `pin`, and `new` takes its place. `None` removes it.
    pub fn plan(
        fetcher: &Fetcher,
        pin: &Pin,
        on_disk: &DiskCopy,
        new: Option<&Package>,
    ) -> Result<Self> {
        let Some(tree) = &on_disk.tree else {
            let lost = on_disk.path.exists().then(|| "the file that is there".into());
            return Ok(Self { lost: Vec::from_iter(lost), ..Self::default() });
        };
        let source = Folder::source(&on_disk.path)?.read()?;
        let left_out: BTreeSet<_> =
            source.left_out().keys().map(|it| it.trim_end_matches('/')).collect();
        let extra_part = |path: &'_ str| {
            let ignored = path_prefixes(path).find(|part| left_out.contains(&*normalize(part)));
            ignored.or(local_part(path)).map(String::from)
        };

        // After a pull, a folder that git ignores still holds the version that was pinned before.
        let is_version = |package: &Package| fetcher.is_version(pin, package.digest());
        let mut old = on_disk.package.clone().filter(is_version);
        if old.is_none() && !on_disk.is_vacant() {
            old = on_disk.package_without(|path| extra_part(path).is_some())?.filter(is_version);
            old = old.or_else(|| fetcher.package(pin, &[]).ok());
        }
        let old_paths = paths(old.as_ref());
        let is_extra =
            |path: &str| extra_part(path).is_some() && !old_paths.contains(&normalize(path));

        let mut plan = Self::default();
        if !on_disk.is_vacant() {
            let files = old.iter().flat_map(Package::files).map(|file| (file.path, file.bytes));
            let changes = inspect::changes(files, on_disk)?.into_iter();
            let edits =
                changes.filter(|it| it.change != Change::LineEndings && !is_extra(&it.path));
            plan.lost
                .extend(edits.map(|it| format!("{} ({})", it.path, terminal::word(it.change))));
        }
        // Of a link, only the link goes.
        if on_disk.path.is_symlink() {
            return Ok(plan);
        }
        let new_paths = paths(new);
        let holds_any = |paths: &BTreeSet<String>, part: &str| {
            let (part, folder) = (normalize(part), normalize(part) + "/");
            paths.contains(&part)
                || paths.range(folder.clone()..).next().is_some_and(|it| it.starts_with(&folder))
        };
        for path in tree.nodes.keys().chain(&tree.skipped).filter(|path| is_extra(path)) {
            let whole = extra_part(path)
                .filter(|it| !holds_any(&old_paths, it) && !holds_any(&new_paths, it));
            match whole {
                Some(whole) => drop(plan.kept.insert(whole)),
                None if holds_any(&new_paths, path)
                    || path_prefixes(path).any(|it| new_paths.contains(it)) =>
                {
                    plan.lost.push(format!("{path} (the package has this name)"));
                }
                None => drop(plan.kept.insert(path.clone())),
            }
        }
        // A name that is not Unicode has been changed by reading it, and cannot be found to be moved.
        plan.discard(|path| on_disk.path.join(path).symlink_metadata().is_err());
        if new.is_none() {
            plan.discard(|path| !in_litter(path) || is_repository(path));
            plan.kept.clear();
        }
        Ok(plan)
    }

    /// For a folder that is to pass `verify`: what that would not accept, or warn of as litter, goes.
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

    /// Names what is lost: before it goes with `force`, and in an error without.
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

    pub fn keeps(&self, path: &str) -> bool {
        path_prefixes(path).any(|part| self.kept.contains(part))
    }
}

fn paths(package: Option<&Package>) -> BTreeSet<String> {
    package.iter().flat_map(|it| it.files()).map(|file| file.path.into()).collect()
}
