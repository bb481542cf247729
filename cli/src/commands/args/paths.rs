//! The `PATH...` arguments of the commands that read skills.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use skillpin_api::Access;

use crate::project::Installed;
use crate::skill::config::Config;
use crate::skill::input::Inputs;
use crate::system::disk;
use crate::upstream::Address;

#[derive(clap::Args)]
pub struct Paths {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Include skills that are nested inside other skills
    #[arg(long)]
    pub nested: bool,
    /// The configuration file [default: the nearest skillpin.toml in or above this folder]
    #[arg(long, value_name = "FILE", display_order = 90)]
    config: Option<PathBuf>,
    /// Do not read skillpin.toml
    #[arg(long, conflicts_with = "config", display_order = 91)]
    no_config: bool,
}

impl Paths {
    /// The outermost skills, or with `--nested` all of them.
    pub fn find(&self) -> Result<Inputs> {
        let all = self.find_all(&self.config()?)?;
        Ok(if self.nested { all } else { all.outermost() })
    }

    /// The address that was given in place of the paths. What exists here is a path, and so is a
    /// misspelt name in a folder that exists.
    pub fn address(&self) -> Result<Option<Address>> {
        let is_address = |text: &&str| {
            let start = Path::new(text.split('/').next().unwrap_or_default());
            let is_local = text.starts_with('.') || Path::new(text).has_root() || start.exists();
            text.contains(['/', ':']) && !is_local
        };
        let address = self.paths.iter().filter_map(|path| path.to_str()).find(is_address);
        ensure!(
            address.is_none() || self.paths.len() == 1,
            "one of the paths does not exist; a git address must be given alone"
        );
        address.map(Address::parse).transpose()
    }

    /// Drops git-ignored skills, for the commands that distribute skills.
    pub fn shareable(&self, inputs: Inputs) -> Inputs {
        inputs.without_ignored(&self.paths)
    }

    pub fn find_all(&self, config: &Config) -> Result<Inputs> {
        let (mut inputs, installed) =
            (Inputs::find(&self.paths, config.exclusions()?)?, Installed::default());
        inputs.folders().for_each(|folder| folder.prefer_pinned(|path| installed.pin(path)));
        Ok(inputs)
    }

    /// The configured access level for new skills. Unless `--config` names the file, a level other
    /// than private applies only if every path is below the file.
    pub fn access(&self, config: &Config) -> Option<Access> {
        let folder = disk::parent(config.path.as_deref()?);
        let is_below = |path: &PathBuf| path.canonicalize().is_ok_and(|it| it.starts_with(folder));
        let applies = self.config.is_some() || self.paths.iter().all(is_below);
        config.access.filter(|access| applies || *access == Access::Private)
    }

    /// The configuration is looked up from the working folder and never from a `PATH`, so a
    /// downloaded skill cannot choose its own rules.
    pub fn config(&self) -> Result<Config> {
        let nearest = || Config::nearest(Path::new("."));
        let path = if self.no_config { None } else { self.config.clone().or_else(nearest) };
        path.map_or_else(|| Ok(Config::default()), |path| Config::read(&path))
    }
}
