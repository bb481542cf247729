//! The `PATH...` of every command that reads skills.

use std::path::{Path, PathBuf};

use anyhow::Result;
use skillpin_api::Access;

use crate::project::Installed;
use crate::skill::config::Config;
use crate::skill::input::Inputs;
use crate::system::disk;

#[derive(clap::Args)]
pub struct Paths {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Treat a skill within another skill as any other
    #[arg(long)]
    pub nested: bool,
    /// The settings [default: the nearest skillpin.toml in or above this folder]
    #[arg(long, value_name = "FILE", display_order = 90)]
    config: Option<PathBuf>,
    /// Read no skillpin.toml
    #[arg(long, conflicts_with = "config", display_order = 91)]
    no_config: bool,
}

impl Paths {
    /// The outermost skills, or with `--nested` all of them.
    pub fn find(&self) -> Result<Inputs> {
        let all = self.find_all(&self.config()?)?;
        Ok(if self.nested { all } else { all.outermost() })
    }

    /// For a command that hands skills to others.
    pub fn shareable(&self, inputs: Inputs) -> Inputs {
        inputs.without_ignored(&self.paths)
    }

    pub fn find_all(&self, config: &Config) -> Result<Inputs> {
        let (mut inputs, installed) =
            (Inputs::find(&self.paths, config.exclusions()?)?, Installed::default());
        inputs.folders().for_each(|folder| folder.prefer_pinned(|path| installed.pin(path)));
        Ok(inputs)
    }

    /// The `access` of a `skillpin.toml` that was not named is only for the skills below it.
    pub fn access(&self, config: &Config) -> Option<Access> {
        let folder = disk::parent(config.path.as_deref()?);
        let is_below = |path: &PathBuf| path.canonicalize().is_ok_and(|it| it.starts_with(folder));
        let applies = self.config.is_some() || self.paths.iter().all(is_below);
        config.access.filter(|access| applies || *access == Access::Private)
    }

    /// The settings never come from a `PATH`, so that a download cannot bring its own.
    pub fn config(&self) -> Result<Config> {
        let nearest = || Config::nearest(Path::new("."));
        let path = if self.no_config { None } else { self.config.clone().or_else(nearest) };
        path.map_or_else(|| Ok(Config::default()), |path| Config::read(&path))
    }
}
