//! The options that choose which local skills `list`, `prompt` and `show` look at.

use anyhow::Result;
use skillpin_core::{HostId, SKILL_MD};

use super::host_ids;
use crate::project::discover::{self, Discovery};
use crate::project::{Project, Scope};

#[derive(clap::Args)]
pub struct Selection {
    /// Only the skills that this host finds; may be repeated [default: the hosts detected here]
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = host_ids())]
    hosts: Vec<HostId>,
    /// Only your own skills, in your home folder
    #[arg(long, short)]
    global: bool,
}

impl Selection {
    /// Discovers the selected skills. With a `trigger`, keeps only the skills that match it.
    pub fn discover(&self, trigger: Option<&str>) -> Result<Discovery> {
        Ok(self.narrow(self.discover_all()?, trigger))
    }

    /// Everything that the selected hosts find, in every scope.
    pub fn discover_all(&self) -> Result<Discovery> {
        discover::discover(&self.hosts)
    }

    /// Keeps the skills of the selected scope that match `trigger`.
    pub fn narrow(&self, mut all: Discovery, trigger: Option<&str>) -> Discovery {
        let Discovery { skills, conflicts, .. } = &mut all;
        skills.retain(|skill| !self.global || skill.scope == Scope::User);
        skills.retain(|skill| trigger.is_none_or(|words| skill.is_triggered_by(words)));
        conflicts
            .retain(|conflict| skills.iter().any(|skill| conflict.paths.contains(&skill.path)));
        all
    }

    /// The pinned copies for these hosts that have no `SKILL.md`, which discovery would miss.
    pub fn lost(&self) -> Result<Vec<String>> {
        let project = Project::current(self.global)?;
        let mut lost = Vec::new();
        for entry in project.lock()?.entries() {
            for dir in project.install_dirs(entry)? {
                let is_read =
                    self.hosts.is_empty() || self.hosts.iter().any(|it| dir.hosts.contains(it));
                if is_read && !dir.path.join(SKILL_MD).exists() {
                    lost.push(project.label(&dir.path));
                }
            }
        }
        Ok(lost)
    }
}
