//! The `--registry` and `--format` options of the simple registry commands, and their output.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::client::{Client, Reference, RegistryArg, SetReference, publisher_name};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, table, visible_lines};

#[derive(clap::Args)]
pub struct Remote {
    #[command(flatten)]
    pub registry: RegistryArg,
    #[command(flatten)]
    pub output: Output,
}

impl Remote {
    pub fn client(&self) -> Result<Client> {
        self.registry.client()
    }

    /// A client for the registry that hosts `skill`.
    pub fn client_for(&self, skill: &Reference) -> Result<Client> {
        self.registry.client_for(&self.registry.address_of(skill)?)
    }

    /// A client for the registry that hosts `set`.
    pub fn client_for_set(&self, set: &SetReference) -> Result<Client> {
        set.registry.as_ref().map_or_else(|| self.client(), |it| self.registry.client_for(it))
    }

    /// Prints `reply` as JSON, or `sentence` as text.
    pub fn done(&self, reply: &impl Serialize, sentence: &str) -> Result<ExitStatus> {
        self.output.print(reply, |_| visible_lines(sentence) + "\n")?;
        Ok(ExitStatus::Success)
    }

    /// Prints `{"items": [...]}` as JSON, or a table with the column headers `heads`.
    pub fn list<T: Serialize, const N: usize>(
        &self,
        items: &[T],
        heads: [&str; N],
        row: impl Fn(&T) -> [String; N],
    ) -> Result<ExitStatus> {
        self.output.print(&json!({ "items": items }), |_| match items {
            [] => "There are none.\n".into(),
            _ => table([heads.map(String::from)].into_iter().chain(items.iter().map(row))),
        })?;
        Ok(ExitStatus::Success)
    }
}

/// The date part of an RFC 3339 timestamp.
pub fn day(time: &str) -> String {
    time.split('T').next().unwrap_or(time).into()
}

/// Parses an ID that a `list` subcommand printed.
pub fn row_id(text: &str) -> Result<u64> {
    text.parse().ok().context("give its number, which is the ID in the list")
}

/// Parses a duration, such as `12h` or `90d`, into seconds.
pub fn lifetime(text: &str) -> Result<u32> {
    Ok(humantime::parse_duration(text)?.as_secs().try_into()?)
}

#[derive(clap::Args)]
pub struct PublisherArg {
    /// The publisher [default: the token's only one]
    #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
    pub publisher: Option<String>,
}
