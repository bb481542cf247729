//! The subcommands. Each has a file, with its arguments, its examples and its `run`.

mod destination;
mod paths;
mod remote;
mod selection;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use serde::de::DeserializeOwned;
use skillpin_api::{Access, Role};
use skillpin_core::HostId;

use crate::outcome::Outcome;

/// Check, publish, pin and install Agent Skills
#[derive(Parser)]
#[command(name = "skillpin", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  skillpin check skills/                     Check every skill in a folder
  skillpin hash skills/draft-notes           Print a skill's digest
  skillpin login https://skills.example.com  Save a token for a registry
  skillpin publish skills/draft-notes        Publish a skill there
  skillpin add @acme/draft-notes             Install a skill, and pin it
  skillpin verify                            Check the installed skills against the lock

Exit status: 0 is fine, 1 is a fault in a skill or a pin, 2 is a wrong call or an I/O failure.
SKILLPIN_REGISTRY and SKILLPIN_TOKEN override the saved login; the token goes to no other registry.";

macro_rules! commands {
    ($($variant:ident $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $(#[command(after_help = format!("Examples:\n{}", $module::EXAMPLES))]
            $variant($module::Args),)*
        }

        impl Cli {
            pub fn run(self) -> Result<Outcome> {
                match self.command {
                    $(Command::$variant(args) => $module::run(args),)*
                }
            }
        }
    };
}

mod accounts;
mod add;
mod admin;
mod agent;
mod audit;
mod check;
mod completions;
mod delete;
mod diff;
mod explain;
mod export;
mod grants;
mod hash;
mod import;
mod info;
mod install;
mod invitations;
mod join;
mod list;
mod login;
mod logout;
mod new;
mod pack;
mod prompt;
mod publish;
mod publisher;
mod remove;
mod request;
mod requests;
mod search;
mod sessions;
mod settings;
mod show;
mod status;
mod tokens;
mod update;
mod verify;
mod whoami;
mod yank;

// In the order of `--help`.
commands! {
    New new,
    Check check,
    Explain explain,
    Hash hash,
    Pack pack,
    Export export,
    Import import,
    Add add,
    Remove remove,
    Install install,
    Verify verify,
    Status status,
    Update update,
    List list,
    Prompt prompt,
    Show show,
    Search search,
    Info info,
    Diff diff,
    Request request,
    Agent agent,
    Login login,
    Join join,
    Logout logout,
    Whoami whoami,
    Publish publish,
    Settings settings,
    Yank yank,
    Delete delete,
    Requests requests,
    Grants grants,
    Publisher publisher,
    Invitations invitations,
    Tokens tokens,
    Sessions sessions,
    Accounts accounts,
    Audit audit,
    Admin admin,
    Completions completions,
}

/// Reads `--host`, and lists the hosts in `--help` and in completions.
fn host_ids() -> impl TypedValueParser<Value = HostId> {
    api_words(HostId::ALL.iter().map(|host| host.id()))
}

/// Reads `--access`.
fn access_levels() -> impl TypedValueParser<Value = Access> {
    api_words([
        PossibleValue::new("private").help("Only members and holders of a grant see it"),
        PossibleValue::new("listed").help("Anyone sees the listing; the package needs a grant"),
        PossibleValue::new("open").help("Anyone has both"),
    ])
}

fn roles() -> impl TypedValueParser<Value = Role> {
    api_words(Role::ALL.iter().map(|role| role.id()))
}

/// Reads one of the API's enums by the words that its JSON has.
fn api_words<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: impl IntoIterator<Item = impl Into<PossibleValue>>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// The examples in `--help` are the first thing that people copy.
    #[test]
    fn every_example_is_a_right_call() {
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
