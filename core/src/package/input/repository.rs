//! Looks outside a skill's folder: at its repository, the ignore files there, and its symlinks'
//! targets.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::Origin;
use super::budget::Budget;
use super::ignore::{self, Decision, GITIGNORE, IgnoreFiles, SKILLIGNORE, Scope};
use crate::LeftOut;
use crate::base::left_out::VENV_CONFIG;
use crate::base::limits::IGNORE_FILE_BYTES;
use crate::base::path::raw_nfc;
use crate::package::refusal::{BadLink, Limit, Refusal};
use crate::package::tree::{
    FileRef, Kind, Stat, Tree, TreeError, Unresolved, as_folder, shown, split_last,
};

/// Why listing a skill stopped early.
pub(super) enum Stop {
    Unread(TreeError),
    Refused(Refusal),
}

impl From<TreeError> for Stop {
    fn from(error: TreeError) -> Self {
        Self::Unread(error)
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// A tree with a cache of per-folder lookups, which many skills share.
pub(super) struct TreeContext<'a> {
    pub tree: &'a dyn Tree,
    pub origin: &'a Origin,
    folders: Mutex<BTreeMap<Vec<u8>, FolderCache>>,
}

#[derive(Clone, Default)]
struct FolderCache {
    has_git: Option<bool>,
    ignore_files: Option<Arc<IgnoreFiles>>,
}

/// A symlink's resolved target.
pub(super) struct Target {
    pub path: Vec<u8>,
    pub stat: Stat,
    /// For a folder: the ignore files that apply at its real location.
    pub scope: Scope,
}

impl<'a> TreeContext<'a> {
    pub fn new(tree: &'a dyn Tree, origin: &'a Origin) -> Self {
        Self { tree, origin, folders: Mutex::default() }
    }

    fn cached<T>(&self, folder: &[u8], use_it: impl FnOnce(&mut FolderCache) -> T) -> T {
        let mut folders = self.folders.lock().expect("no holder of the lock panics");
        use_it(folders.entry(folder.into()).or_default())
    }

    pub fn has(&self, folder: &[u8], name: &[u8]) -> bool {
        matches!(self.tree.stat(&[folder, name].concat()), Ok(Some(_)))
    }

    /// The nearest folder with `.git` at or above `folder`, or else the root of an archive.
    pub fn repository<'f>(&self, mut folder: &'f [u8]) -> Option<&'f [u8]> {
        loop {
            let look = || {
                let has_git = self.has(folder, b".git");
                self.cached(folder, |cached| *cached.has_git.insert(has_git))
            };
            if self.cached(folder, |cached| cached.has_git).unwrap_or_else(look) {
                return Some(folder);
            }
            match split_last(folder) {
                Some((parent, _)) => folder = parent,
                None => return self.origin.archive.then_some(folder),
            }
        }
    }

    pub fn ignore_files(&self, folder: &[u8], budget: &Budget) -> Result<Arc<IgnoreFiles>, Stop> {
        if let Some(files) = self.cached(folder, |cached| cached.ignore_files.clone()) {
            return Ok(files);
        }
        let read = |name: &[u8]| -> Result<_, Stop> {
            let mut path = [folder, name].concat();
            let mut stat = self.tree.stat(&path).map_err(TreeError::at(&path))?;
            if stat.is_some_and(|stat| stat.kind == Kind::Link)
                && let Ok(target) = self.follow(&path)
            {
                (path, stat) = (target.0, Some(target.1));
            }
            let Some(Stat { kind: Kind::File, size, entry, .. }) = stat else {
                return Ok(Vec::new());
            };
            if size > IGNORE_FILE_BYTES {
                let limit = Limit::IgnoreFileBytes(size);
                return Err(Refusal::Limit { path: Some(shown(name)), limit }.into());
            }
            let file = FileRef { path, entry };
            Ok(ignore::parse(&self.tree.read(&file).map_err(TreeError::at(&file.path))?, budget)?)
        };
        let files = Arc::new(IgnoreFiles { git: read(GITIGNORE)?, skill: read(SKILLIGNORE)? });
        Ok(self.cached(folder, |cached| cached.ignore_files.insert(files).clone()))
    }

    /// Resolves a symlink, without checking that its target is allowed.
    pub fn follow(&self, link: &[u8]) -> Result<(Vec<u8>, Stat), Unresolved> {
        let path = self.tree.resolve(link)?;
        let stat = self.tree.stat(&path).ok().flatten().ok_or(Unresolved::Dangles)?;
        Ok((path, stat))
    }

    /// Checks that a symlink's target may be packed into the skill at `skill`.
    pub fn admit(
        &self,
        skill: &[u8],
        (path, stat): (Vec<u8>, Stat),
        budget: &Budget,
    ) -> Result<Result<Target, BadLink>, Stop> {
        let whole = as_folder(&path);
        let tops = [Some(skill), self.repository(skill)];
        let Some(top) = tops.into_iter().flatten().find(|top| whole.starts_with(top)) else {
            return Ok(Err(BadLink::LeadsOut));
        };
        let mut scope = Scope::default();
        for (folder, name) in steps(top, &whole) {
            scope.add(&raw_nfc(folder), &self.ignore_files(folder, budget)?);
            let step = [folder, name].concat();
            budget.list(step.len())?;
            let is_folder = step != path || stat.kind == Kind::Folder;
            // This folder contains the skill itself, so ignore patterns do not exclude it.
            if skill.starts_with(&as_folder(&step)) {
                continue;
            }
            let by_default = self.left_out_by_default(&step, name, is_folder);
            match scope.decide(&raw_nfc(&step), is_folder, by_default, budget)? {
                Decision::Out(reason) => {
                    return Ok(Err(BadLink::LeftOut { target: shown(&step[top.len()..]), reason }));
                }
                decision => scope = scope.enter(decision),
            }
        }
        Ok(Ok(Target { path, stat, scope }))
    }

    /// Why the entry at `path`, named `name` in the skill, is excluded even without an ignore file.
    pub fn left_out_by_default(
        &self,
        path: &[u8],
        name: &[u8],
        is_folder: bool,
    ) -> Option<LeftOut> {
        let is_venv = || is_folder && self.has(&as_folder(path), VENV_CONFIG);
        LeftOut::by_name(name).or_else(|| is_venv().then_some(LeftOut::VirtualEnvironment))
    }

    /// The `.gitignore` files above a skill. `None` if they ignore the skill's whole folder.
    pub fn above(&self, skill: &[u8], budget: &Budget) -> Result<Option<Scope>, Stop> {
        let mut scope = Scope::default();
        let top = split_last(skill).and_then(|(parent, _)| self.repository(parent));
        for (folder, name) in steps(top.unwrap_or(skill), skill) {
            scope.add(&raw_nfc(folder), &self.ignore_files(folder, budget)?);
            budget.list(folder.len())?;
            if scope.git_ignores(&raw_nfc(&[folder, name].concat()), true, budget)? == Some(true) {
                return Ok(None);
            }
        }
        Ok(Some(scope))
    }
}

/// Each folder on the way from `top` down to `folder`, with the name of the next.
fn steps<'f>(top: &[u8], folder: &'f [u8]) -> impl Iterator<Item = (&'f [u8], &'f [u8])> {
    let from = top.len();
    let ends = memchr::memchr_iter(b'/', &folder[from..]);
    ends.filter_map(move |end| split_last(&folder[..=from + end]))
}
