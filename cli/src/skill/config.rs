//! `skillpin.toml`.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use skillpin_api::Access;
use skillpin_core::{CapabilityKind, HostId, Options, RuleLevels, SKILL_MD};

use super::silence::{Baseline, Ignore, Ignores, Silencer};
use crate::system::disk::{self, At, label};

const FILE: &str = "skillpin.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Hosts that must load every skill.
    hosts: Vec<HostId>,
    pub strict: bool,
    /// The access level that `publish` gives a new skill.
    pub access: Option<Access>,
    /// Folders that are not searched for skills, as gitignore patterns.
    exclude: Vec<String>,
    rules: RuleLevels,
    /// Frontmatter keys that are not reported.
    #[serde(rename = "allowed-keys", alias = "allowed_keys")]
    allowed_keys: Vec<String>,
    ignore: Vec<Ignore>,
    /// Relative to this file.
    baseline: Option<PathBuf>,
    /// What no skill of the project may be able to run.
    pub forbid: Vec<CapabilityKind>,
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl Config {
    /// The nearest `skillpin.toml` in or above `start`, within its repository.
    pub fn nearest(start: &Path) -> Option<PathBuf> {
        let start = start.canonicalize().ok()?;
        disk::up_to_repository(&start).map(|folder| folder.join(FILE)).find(|file| file.is_file())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).at("read", path)?;
        let config = toml::from_str(&text).with_context(|| format!("{} is wrong", label(path)))?;
        Ok(Self { path: Some(path.into()), ..config })
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.hosts, options.rules) = (self.hosts.clone(), self.rules.clone());
        options.allowed_keys = self.allowed_keys.clone();
        options
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        Some(disk::parent(self.path.as_deref()?).join(self.baseline.as_deref()?))
    }

    /// Its `[[ignore]]` entries, together with `baseline`.
    pub fn silencer(&self, baseline: Option<Baseline>) -> Result<Silencer> {
        let ignores = self.path.as_deref().map(|path| {
            Ignores::new(disk::resolve(disk::parent(path))?, &self.ignore)
                .with_context(|| format!("{} is wrong", label(path)))
        });
        Ok(Silencer { ignores: ignores.transpose()?.unwrap_or_default(), baseline })
    }

    /// Returns a predicate that tells whether a folder matches `exclude`.
    pub fn exclusions(&self) -> Result<impl Fn(&Path) -> bool + Sync + use<>> {
        let mut patterns = Gitignore::empty();
        if let Some(path) = self.path.as_deref().filter(|_| !self.exclude.is_empty()) {
            let mut builder = GitignoreBuilder::new(disk::resolve(disk::parent(path))?);
            for pattern in &self.exclude {
                builder
                    .add_line(None, pattern)
                    .with_context(|| format!("{} is wrong", label(path)))?;
            }
            patterns = builder.build()?;
        }
        Ok(move |folder: &Path| {
            let real = || disk::resolve_parent(&path::absolute(folder).ok()?).ok();
            // `fixtures/**` matches a folder's contents but not the folder, so test its SKILL.md
            // too.
            let is_excluded = |real: PathBuf| {
                let main = real.join(SKILL_MD);
                patterns.matched(&real, true).is_ignore()
                    || (patterns.matched(&main, false).is_ignore() && main.exists())
            };
            !patterns.is_empty() && real().is_some_and(is_excluded)
        })
    }
}
