//! `skillpin publish`.

mod changes;
mod mirror;
mod prepare;
mod progress;
mod receipt;
mod send;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use mirror::Mirror;
use prepare::{Prepared, prepare};
use progress::Progress;
use receipt::{Receipt, text};
use send::Sender;
use skillpin_api::{Access, PublishOptions};
use skillpin_core::SkillName;

use crate::client::{Client, RegistryArg, publisher_name};
use crate::commands::args::{Choice, Paths, RunConsent, access_levels};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output};

pub const EXAMPLES: &str = "  \
  skillpin publish draft-notes --publisher acme     Becomes @acme/draft-notes
  skillpin publish draft-notes --replace            A new version of it
  skillpin publish . --replace --dry-run            What publishing a repository would do
  skillpin publish skills --access open             Anyone may download these
  skillpin publish owner/repo --all                 Mirror a git repository's skills
  skillpin publish . --replace --all-or-nothing --list-missing     On every merge";

/// Publish one skill, or every skill in a repository
///
/// A skill that is identical to its latest version is left unchanged, so it is safe to repeat an
/// interrupted run. A version from a git checkout records its repository, commit and folder. In
/// place of the paths it takes one git address, as `add` does, and a later run then says what has
/// changed upstream.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    choice: Choice,
    /// The publisher to publish as [default: the token's only publisher]
    #[arg(long, short, value_name = "NAME", env = "SKILLPIN_PUBLISHER", alias = "as")]
    #[arg(value_parser = publisher_name)]
    publisher: Option<String>,
    /// Publish a new version if the skill already exists
    #[arg(long)]
    replace: bool,
    /// Who may see and download the skill [default: its current level; for a new skill, the level
    /// in skillpin.toml, the publisher's default, or private]
    #[arg(long, value_name = "LEVEL", value_parser = access_levels())]
    access: Option<Access>,
    /// The description to show in the store instead of the skill's own; for one skill only
    #[arg(long, value_name = "TEXT")]
    store_description: Option<String>,
    /// What has changed; the history and `update` show it for each new version
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Ask the registry what would happen and what the store would show, without publishing
    #[arg(long)]
    dry_run: bool,
    /// Publish nothing unless every skill passes, both locally and in a dry run at the registry
    #[arg(long)]
    all_or_nothing: bool,
    /// Also list the publisher's skills that are not in the source; none is deleted
    #[arg(long)]
    list_missing: bool,
    /// Publish even if a skill contains a credential; the audit log records this
    #[arg(long)]
    allow_credentials: bool,
    /// Publish even if a skill is identical to a yanked or deleted version, or a rejected upload
    #[arg(long)]
    allow_withdrawn: bool,
    /// Do not tell the registry the repository, commit and folder of the git checkout
    #[arg(long)]
    no_source: bool,
    #[command(flatten)]
    run: RunConsent,
    #[command(flatten)]
    registry: RegistryArg,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let client = args.registry.client_as(args.publisher.as_deref())?;
    let config = args.paths.config()?;
    let default_access = args.paths.access(&config);
    // Packages are spooled to disk, so the checked bytes are sent without holding them all in
    // memory.
    let spool = tempfile::tempdir()?;
    let progress = Progress::until_interrupted(args.output, spool.path())?;
    let find_publisher = || client.publisher(args.publisher.as_deref());
    let (prepared, publisher) = match args.paths.address()? {
        None => (prepare(&args, &config, spool.path())?, None),
        Some(address) => {
            let (publisher, spool) = (find_publisher()?, spool.path());
            let mirror = Mirror {
                args: &args,
                config: &config,
                client: &client,
                publisher: &publisher,
                spool,
            };
            let Some(prepared) = mirror.prepare(address)? else { return Ok(ExitStatus::Success) };
            (prepared, Some(publisher))
        }
    };
    let Prepared { rows, passed_over, names, upstream, mut exit } = prepared;
    ensure!(
        rows.len() <= 1 || args.store_description.is_none(),
        "--store-description is for one skill, and there are {}",
        rows.len()
    );
    let publisher = publisher.map_or_else(find_publisher, Ok)?;
    *progress.receipt() = Some(Receipt {
        registry: client.address.to_string(),
        publisher: publisher.clone(),
        dry_run: args.dry_run,
        skills: rows,
        passed_over,
        upstream,
        missing: None,
    });

    let options = PublishOptions {
        replace: args.replace,
        access: args.access,
        store_description: args.store_description,
        note: args.note,
        dry_run: args.dry_run,
        allow_credentials: args.allow_credentials,
        allow_withdrawn: args.allow_withdrawn,
        default_access,
        ..PublishOptions::default()
    };
    let sender =
        |options| Sender { client: &client, publisher: &publisher, options, spool: spool.path() };
    // A dry run shows what the store would have of every skill.
    if !args.dry_run && (exit == ExitStatus::Success || !args.all_or_nothing) {
        progress.pass_over_unchanged(&sender(options.clone()));
    }
    if args.all_or_nothing && exit == ExitStatus::Success && !args.dry_run {
        exit = progress
            .send_all(&sender(PublishOptions { dry_run: true, ..options.clone() }), false)?;
    }
    if args.all_or_nothing && exit != ExitStatus::Success {
        terminal::error("nothing was published, since not every skill passes");
    } else {
        exit.worsen(progress.send_all(&sender(options), true)?);
    }
    if args.list_missing && exit != ExitStatus::Failure {
        match missing(&client, &publisher, names) {
            Ok(missing) => progress.update(|receipt| receipt.missing = missing),
            Err(error) => exit.worsen(ExitStatus::report(&error)),
        }
    }
    let receipt = progress.receipt().take();
    if let Some(receipt) = receipt {
        args.output.print(&receipt, text)?;
        if args.access.is_none() {
            terminal::tell(&receipt.advice(default_access));
        }
    }
    Ok(exit)
}

/// The publisher's skills that are not in `names`. `None` if any local skill has no name.
fn missing(
    client: &Client,
    publisher: &str,
    names: Vec<Option<String>>,
) -> Result<Option<Vec<SkillName>>> {
    let Some(names) = names.into_iter().collect::<Option<HashSet<_>>>() else {
        terminal::warn("a skill has no name, so it is not known which skills are missing");
        return Ok(None);
    };
    let listed = client.skills_of(publisher)?;
    Ok(Some(
        listed
            .into_iter()
            .map(|it| it.name)
            .filter(|name| !names.contains(name.as_str()))
            .collect(),
    ))
}
