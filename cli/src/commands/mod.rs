//! The subcommands. Each has a file with its arguments, its examples and its `run`.

mod account;
mod args;
mod author;
mod completions;
mod help;
mod operator;
mod project;
mod store;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::system::exit::ExitStatus;

/// Check, publish, pin and install Agent Skills
#[derive(Parser)]
#[command(name = "skillpin", version, after_help = AFTER_HELP, max_term_width = help::MAX_WIDTH)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  skillpin add owner/repo
  skillpin check skills/
  skillpin login https://example.com
  skillpin publish skills/draft-notes
  skillpin add @acme/draft-notes
  skillpin verify

Exit status: 0 on success, 1 for a problem with a skill or a pin, 2 for a usage or I/O error.

SKILLPIN_REGISTRY and SKILLPIN_TOKEN override the saved login. The token is sent to no other \
registry.";

impl Cli {
    /// Parses the process's arguments. It exits after printing help or a usage error.
    pub fn from_arguments() -> Self {
        let matches = help::with_sections(Self::command(), SECTIONS).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

/// Declares the subcommands, dispatches to them, and gives each a section in `--help`.
macro_rules! commands {
    ($($heading:literal { $($variant:ident = $($module:ident)::+,)+ })+) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[command(after_help = format!("Examples:\n{}", $($module)::+::EXAMPLES))]
            $variant($($module)::+::Args),)+)+
        }

        const SECTIONS: &[help::Section] =
            &[$(help::Section { heading: $heading, commands: [$(stringify!($variant)),+].len() }),+];

        impl Cli {
            pub fn run(self) -> Result<ExitStatus> {
                match self.command {
                    $($(Command::$variant(args) => $($module)::+::run(args),)+)+
                }
            }
        }
    };
}

// In the order of `--help`: most used first.
commands! {
    "Authors" {
        Check = author::check,
        Publish = author::publish,
        New = author::new,
        Explain = author::explain,
        Pack = author::pack,
        Hash = author::hash,
        Export = author::export,
        Import = author::import,
    }
    "Projects" {
        Add = project::add,
        Install = project::install,
        Verify = project::verify,
        Status = project::status,
        Update = project::update,
        Remove = project::remove,
        List = project::list,
        Show = project::show,
        Prompt = project::prompt,
        Cache = project::cache,
    }
    "Store" {
        Search = store::search,
        Info = store::info,
        Diff = store::diff,
        Request = store::request,
        Agent = store::agent,
        Settings = store::settings,
        Requests = store::requests,
        Reviews = store::reviews,
        Grants = store::grants,
        Yank = store::yank,
        Delete = store::delete,
        Publisher = store::publisher,
        Invitations = store::invitations,
        Audit = store::audit,
        Log = store::log,
    }
    "Account" {
        Login = account::login,
        Whoami = account::whoami,
        Join = account::join,
        Tokens = account::tokens,
        Sessions = account::sessions,
        Logout = account::logout,
    }
    "Operators" {
        Admin = operator::admin,
        Accounts = operator::accounts,
    }
    "Other" {
        Completions = completions,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples in `--help` are the first thing that people copy.
    #[test]
    fn every_example_parses() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().unwrap().to_string();
            let calls: Vec<_> =
                help.lines().filter(|line| line.starts_with("  skillpin")).collect();
            assert!(!calls.is_empty(), "{command} has no example");
            for line in calls {
                let call = line.trim().split("  ").next().unwrap();
                // Quoted text is one argument.
                let call: String = call
                    .split('"')
                    .enumerate()
                    .map(|(n, part)| if n % 2 == 1 { "text" } else { part })
                    .collect();
                let words = call.split(' ').take_while(|word| !matches!(*word, "<" | ">" | "|"));
                if let Err(error) = Cli::try_parse_from(words) {
                    panic!("{call}: {error}");
                }
            }
        }
    }
}
