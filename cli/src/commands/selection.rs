//! Which skills on this machine `list`, `prompt` and `show` are about.

use anyhow::Result;
use skillpin_core::HostId;

use crate::discover::{self, Discovery};
use crate::project::Scope;

#[derive(clap::Args)]
pub struct Selection {
    /// What this host finds; may be repeated [default: the hosts that show signs of use]
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = super::host_ids())]
    hosts: Vec<HostId>,
    /// Only your own skills, in your home folder
    #[arg(long, short)]
    global: bool,
}

impl Selection {
    /// With a `trigger`, only the skills that it triggers.
    pub fn discover(&self, trigger: Option<&str>) -> Result<Discovery> {
        let Discovery { mut skills, mut conflicts } = discover::discover(&self.hosts)?;
        skills.retain(|skill| !self.global || skill.scope == Scope::User);
        skills.retain(|skill| trigger.is_none_or(|words| skill.is_triggered_by(words)));
        conflicts
            .retain(|conflict| skills.iter().any(|skill| conflict.paths.contains(&skill.path)));
        Ok(Discovery { skills, conflicts })
    }
}
