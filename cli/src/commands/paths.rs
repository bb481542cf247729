//! The `PATH...` of every command that reads skills.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::Config;
use crate::input::Inputs;

#[derive(clap::Args)]
pub struct Paths {
    /// Folders, archives or SKILL.md files; `-` is standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The settings [default: the nearest skillpin.toml]
    #[arg(long, value_name = "FILE", display_order = 90)]
    config: Option<PathBuf>,
    /// Read no skillpin.toml
    #[arg(long, conflicts_with = "config", display_order = 91)]
    no_config: bool,
}

impl Paths {
    pub fn find(&self) -> Result<Inputs> {
        self.find_with(&self.config()?)
    }

    pub fn find_with(&self, config: &Config) -> Result<Inputs> {
        Inputs::find(&self.paths, config.exclusions()?)
    }

    /// The working folder's settings come first, so that a download cannot bring its own.
    pub fn config(&self) -> Result<Config> {
        let nearest =
            || Config::nearest(Path::new(".")).or_else(|| Config::nearest(&self.paths[0]));
        let path = if self.no_config { None } else { self.config.clone().or_else(nearest) };
        path.map_or_else(|| Ok(Config::default()), |path| Config::read(&path))
    }
}
