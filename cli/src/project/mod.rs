//! A lock, and the folders that its skills are installed in.

mod attributes;
pub mod discover;
mod disk_copy;
pub mod inspect;
mod install_dirs;
mod installed;
pub mod lock;
mod skills_dir;
mod source_check;
mod writer;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use disk_copy::{DiskCopy, in_litter, is_local, is_repository, local_part, path_prefixes};
pub use install_dirs::{InstallDir, children, host_folders};
pub use installed::{CopyCertainty, Installed};
use lock::Lock;
pub use lock::Scope;
pub use skills_dir::{read_single_file_skill, skills_in};
pub use source_check::{SourceCheck, SourceStatus};
pub use writer::Writer;

use crate::client::cache;
use crate::system::disk::{self, At, label};

const LOCK: &str = "skills-lock.json";
const USER_LOCK: &str = ".skill-lock.json";

/// The `--global` of every command that works on a lock.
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

/// A project's folder, or the home folder.
pub struct Project {
    pub scope: Scope,
    /// With no link in it.
    pub root: PathBuf,
    lock: PathBuf,
}

impl Project {
    /// The home folder, or the project around the working folder.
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

    /// Its lock is where the `skills` CLI has that for `--global`.
    pub fn user() -> Result<Self> {
        let root = home()?;
        let state = env::var_os("XDG_STATE_HOME").filter(|path| !path.is_empty());
        let folder = state.map_or(root.join(".agents"), |state| Path::new(&state).join("skills"));
        Ok(Self { scope: Scope::User, root, lock: folder.join(USER_LOCK) })
    }

    /// Empty if there is none.
    pub fn lock(&self) -> Result<Lock> {
        Lock::read(self.lock.clone(), self.scope)
    }

    /// For a command that must not seem to succeed in the wrong folder.
    pub fn ensure_lock_exists(&self) -> Result<()> {
        ensure!(self.lock.exists(), "there is no {}; `skillpin add` makes it", label(&self.lock));
        Ok(())
    }

    /// Keeps writers out for as long as the result lives.
    pub fn lock_shared(&self) -> Result<File> {
        let file = self.advisory_lock()?;
        file.lock_shared().at("lock", &self.root)?;
        Ok(file)
    }

    /// What runs take turns by. The system frees it when a run is killed, and it leaves no file.
    fn advisory_lock(&self) -> Result<File> {
        if cfg!(unix) {
            return File::open(&self.root).at("open", &self.root);
        }
        // Windows cannot lock a folder.
        let path = cache::entry_path("guards", &label(&self.root))?;
        std::fs::create_dir_all(disk::parent(&path)).at("create", &path)?;
        File::create(&path).at("create", &path)
    }

    /// What to call a path in a message.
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

/// `start` and the folders above it that can be of the same project. The home folder is not one.
pub fn ancestors(start: &Path) -> impl Iterator<Item = &Path> {
    let home = home().ok();
    disk::up_to_repository(start)
        .take_while(move |folder| *folder == start || Some(*folder) != home.as_deref())
}
