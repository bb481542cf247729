//! `skillpin whoami`.

use anyhow::Result;
use serde::Serialize;
use skillpin_api::Viewer;

use crate::client::{Address, Client, RegistryArg};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, in_words, visible};

pub const EXAMPLES: &str = "  skillpin whoami";

/// Show who you are signed in as, and your publishers
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    registry: RegistryArg,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
pub struct Identity {
    registry: Address,
    #[serde(flatten)]
    viewer: Viewer,
}

impl Identity {
    pub fn ask(client: &Client) -> Result<Self> {
        Ok(Self { registry: client.address.clone(), viewer: client.me()? })
    }

    pub fn text(&self) -> String {
        let publishers = match &self.viewer.publishers[..] {
            _ if self.viewer.operator => ", who may publish as any publisher".into(),
            [] => String::new(),
            names => {
                let names = in_words(names.iter().map(|name| format!("@{}", visible(name))));
                format!(", who may publish as {names}")
            }
        };
        let name = visible(&self.viewer.name);
        format!("Signed in to {} as {name}{publishers}.\n", self.registry)
    }
}

pub fn run(args: Args) -> Result<ExitStatus> {
    args.output.print(&Identity::ask(&args.registry.client()?)?, Identity::text)?;
    Ok(ExitStatus::Success)
}
