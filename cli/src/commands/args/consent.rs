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
        if self.allow_run || skills.is_empty() {
            return Ok(());
        }
        let itself = if skills.len() == 1 { "itself" } else { "themselves" };
        let runs = format!("{} can run something by {itself}", in_words(skills));
        match terminal::confirm(&format!("{runs}. Accept that?"))? {
            Some(true) => Ok(()),
            Some(false) => Err(fault!("nothing was changed")),
            None => Err(fault!("{runs}, so nothing was changed; pass --allow-run to accept that")),
        }
    }
}
