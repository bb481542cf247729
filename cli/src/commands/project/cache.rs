//! `skillpin cache`.

use anyhow::Result;
use serde_json::json;
use skillpin_core::byte_size;

use crate::client::cache;
use crate::system::disk::label;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, count, visible};

pub const EXAMPLES: &str = "  \
  skillpin cache            Where it is, and its size
  skillpin cache clear      Delete what it holds";

/// Show the size of the cache, or clear it
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete every cached package and result; a pin whose source is gone then needs a mirror
    Clear,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let (path, cleared) = (label(&cache::folder()?), args.action.is_some());
    let (mut packages, mut size) = (0, 0);
    for (file, bytes) in cache::files()? {
        packages += usize::from(file.extension().is_some());
        size += bytes;
        if cleared {
            cache::remove(&file)?;
        }
    }
    let result = json!({ "path": path, "packages": packages, "size": size, "cleared": cleared });
    args.output.print(&result, |_| {
        let (path, held) =
            (visible(&path), format!("{}, {}", count(packages, "package"), byte_size(size)));
        if cleared { format!("Cleared {path}: {held}\n") } else { format!("{path}: {held}\n") }
    })?;
    Ok(ExitStatus::Success)
}
