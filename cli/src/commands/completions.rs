//! `skillpin completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::system::exit::ExitStatus;
use crate::system::terminal;

pub const EXAMPLES: &str = "  \
  skillpin completions bash > ~/.local/share/bash-completion/completions/skillpin
  skillpin completions zsh > ~/.zfunc/_skillpin
  skillpin completions fish > ~/.config/fish/completions/skillpin.fish";

/// Print a shell completion script
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "skillpin", &mut script);
    terminal::print(&String::from_utf8(script)?)?;
    Ok(ExitStatus::Success)
}
