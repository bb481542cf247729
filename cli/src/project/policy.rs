//! Which skills a project takes: those that its hosts load, and its `skillpin.toml` allows.

use anyhow::Result;
use skillpin_core::{Package, SkillReport, Verdict};

use super::Project;
use super::lock::Pin;
use crate::skill::config::Config;
use crate::skill::convert::check_package;
use crate::skill::report::{host_errors, risks};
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
    pub fn admit(&self, name: &str, package: &Package) -> Result<()> {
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

/// Fails if a skill breaks the specification and one of its hosts rejects it.
pub fn ensure_loads(pin: &Pin, report: &SkillReport) -> Result<()> {
    let rejects =
        |host: &&_| report.hosts.get(host).is_none_or(|it| it.verdict == Verdict::Rejects);
    let rejecting: Vec<_> = pin.hosts.iter().filter(rejects).collect();
    if report.valid || rejecting.is_empty() {
        return Ok(());
    }
    let reasons = host_errors(report, rejecting).join("; ");
    Err(fault!("{} is not a valid skill, and {reasons}; --host chooses the hosts", pin.name))
}
