//! What a project's `skillpin.toml` forbids its skills to run.

use anyhow::Result;
use skillpin_core::{Package, SkillName};

use super::Project;
use crate::skill::config::Config;
use crate::skill::convert::check_package;
use crate::skill::report::risks;
use crate::system::disk::label;
use crate::system::exit::fault;

pub struct Policy(Config);

impl Project {
    pub fn policy(&self) -> Result<Policy> {
        let config = Config::nearest(&self.root).map(|path| Config::read(&path)).transpose()?;
        Ok(Policy(config.unwrap_or_default()))
    }
}

impl Policy {
    /// Fails if the package has a capability of a forbidden kind. No option overrides this.
    pub fn admit(&self, name: &SkillName, package: &Package) -> Result<()> {
        let Config { forbid, path, .. } = &self.0;
        let Some(path) = path.as_ref().filter(|_| !forbid.is_empty()) else { return Ok(()) };
        let capabilities = check_package(name, package).capabilities;
        match capabilities.iter().find(|it| forbid.contains(&it.kind)) {
            Some(it) => Err(fault!(
                "{} forbids `{}`, and {name} has the {} `{}` in {}",
                label(path),
                it.kind,
                it.kind.label(),
                it.detail,
                risks::at(&it.place)
            )),
            None => Ok(()),
        }
    }
}
