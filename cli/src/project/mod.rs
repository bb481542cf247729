//! A lock, and the folders that its skills are installed in.

mod attributes;
pub mod discover;
mod disk_copy;
pub mod index_hash;
pub mod inspect;
mod install_dirs;
mod installed;
mod links;
pub mod lock;
mod policy;
mod skills_dir;
mod source_check;
mod writer;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use disk_copy::{DiskCopy, in_litter, is_local, is_repository, local_part, path_prefixes};
pub use install_dirs::{InstallDir, children, host_folders, in_home};
pub use installed::{CopyCertainty, Installed};
use lock::Lock;
pub use lock::Scope;
pub use policy::{Policy, ensure_loads};
pub use skills_dir::{read_single_file_skill, skills_in};
pub use source_check::{SourceCheck, SourceStatus};
pub use writer::Writer;

use crate::client::cache;
use crate::system::disk::{self, At, label};

pub const LOCK: &str = "skills-lock.json";
const USER_LOCK: &str = ".skill-lock.json";

/// The `--global` option.
#[derive(clap::Args)]
pub struct ScopeArg {
    /// Work on your own skills, in your home folder, instead of the project's
    #[arg(long, short, display_order = 90)]
    global: bool,
}

impl ScopeArg {
    pub fn project(&self) -> Result<Project> {
        Project::current(self.global)
    }
}

/// A root folder and its lock: a project, or the home folder for `--global`.
pub struct Project {
    pub scope: Scope,
    /// Symlinks are resolved.
    pub root: PathBuf,
    lock: PathBuf,
}

impl Project {
    /// The home folder if `global`, or else the project that contains the working folder.
    pub fn current(global: bool) -> Result<Self> {
        if global { Self::user() } else { Self::around(Path::new(".")) }
    }

    /// The nearest folder with a lock in or above `start`, or else `start` itself.
    pub fn around(start: &Path) -> Result<Self> {
        let start = disk::resolve(start)?;
        let root = ancestors(&start).find(|folder| folder.join(LOCK).exists()).unwrap_or(&start);
        Ok(Self::at(root))
    }

    pub fn at(root: &Path) -> Self {
        Self { scope: Scope::Project, root: root.into(), lock: root.join(LOCK) }
    }

    /// The home folder, with the lock that the `skills` CLI uses for `--global`.
    pub fn user() -> Result<Self> {
        let root = home()?;
        let state = env::var_os("XDG_STATE_HOME").filter(|path| !path.is_empty());
        let folder = state.map_or(root.join(".agents"), |state| Path::new(&state).join("skills"));
        Ok(Self { scope: Scope::User, root, lock: folder.join(USER_LOCK) })
    }

    /// Reads the lock. It is empty if the file does not exist.
    pub fn lock(&self) -> Result<Lock> {
        let mut lock = Lock::read(self.lock.clone(), self.scope)?;
        // `npx skills remove --global` deletes a skill's folders and its entry in the shared lock.
        let is_gone = |entry: &&lock::Entry| {
            self.install_dirs(entry).is_ok_and(|dirs| dirs.iter().all(|dir| !dir.path.exists()))
        };
        let gone: Vec<_> =
            lock.dropped_by_others().filter(is_gone).map(|it| it.name.clone()).collect();
        gone.iter().for_each(|name| lock.remove(name));
        index_hash::correct(self, &mut lock);
        Ok(lock)
    }

    pub fn has_lock(&self) -> bool {
        self.lock.exists() || self.user_pins().is_some_and(|pins| pins.exists())
    }

    fn user_pins(&self) -> Option<PathBuf> {
        (self.scope == Scope::User).then(|| self.lock.with_file_name(lock::USER_PINS))
    }

    /// Fails without a lock, so that a command in the wrong folder does not seem to succeed.
    pub fn ensure_lock_exists(&self) -> Result<()> {
        ensure!(self.has_lock(), "there is no {}; `skillpin add` makes it", label(&self.lock));
        Ok(())
    }

    /// Takes the advisory lock in shared mode, which blocks writers until the result is dropped.
    pub fn lock_shared(&self) -> Result<File> {
        let file = self.advisory_lock()?;
        file.lock_shared().at("lock", &self.root)?;
        Ok(file)
    }

    /// Opens the project's advisory lock. On Unix that is the root folder itself, so no lock file
    /// is left behind. The OS releases it if the process is killed.
    fn advisory_lock(&self) -> Result<File> {
        if cfg!(unix) {
            return File::open(&self.root).at("open", &self.root);
        }
        // Windows cannot lock a folder, so use a file in the cache.
        let path = cache::entry_path("guards", &label(&self.root))?;
        std::fs::create_dir_all(disk::parent(&path)).at("create", &path)?;
        File::options().write(true).create(true).truncate(false).open(&path).at("create", &path)
    }

    /// A path for messages: relative to the project, or starting with `~`.
    pub fn label(&self, path: &Path) -> String {
        match (path.strip_prefix(&self.root), self.scope) {
            (Ok(inside), Scope::Project) => label(inside),
            (Ok(inside), Scope::User) => format!("~/{}", label(inside)),
            (Err(_), _) => label(path),
        }
    }
}

pub fn home() -> Result<PathBuf> {
    disk::resolve(&etcetera::home_dir()?)
}

/// `start` and its ancestors, up to the repository's root and below the home folder.
pub fn ancestors(start: &Path) -> impl Iterator<Item = &Path> {
    let home = home().ok();
    disk::up_to_repository(start)
        .take_while(move |folder| *folder == start || Some(*folder) != home.as_deref())
}
