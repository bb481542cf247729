//! The `--allow-run` option of the commands that accept a skill or a new version of one.

use std::fmt::Display;

use anyhow::Result;

use crate::system::exit::fault;
use crate::system::terminal::{self, in_words};

#[derive(clap::Args)]
pub struct RunConsent {
    /// Accept a skill that runs commands, hooks or servers by itself, without asking
    #[arg(long)]
    pub allow_run: bool,
}

impl RunConsent {
    /// Fails unless the user accepts these skills, which run something by themselves. The caller has
    /// printed what they run.
    pub fn ask(&self, skills: &[impl Display]) -> Result<()> {
        match self.accepts(skills)? {
            true => Ok(()),
            false if terminal::can_ask() => Err(fault!("nothing was changed")),
            false => Err(fault!(
                "{}, so nothing was changed; pass --allow-run to accept that",
                can_run(skills)
            )),
        }
    }

    /// As [`Self::ask`], for a command that can go on without these skills.
    pub fn accepts(&self, skills: &[impl Display]) -> Result<bool> {
        let ask = || terminal::confirm(&format!("{}. Accept that?", can_run(skills)));
        Ok(self.allow_run || skills.is_empty() || ask()? == Some(true))
    }
}

fn can_run(skills: &[impl Display]) -> String {
    let itself = if skills.len() == 1 { "itself" } else { "themselves" };
    format!("{} can run something by {itself}", in_words(skills))
}
