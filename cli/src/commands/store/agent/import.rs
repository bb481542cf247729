//! `skillpin agent import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use skillpin_api::{ListingPage, ListingQuery, NewAgent, NewLinks, Shelf};
use skillpin_core::SkillName;

use super::{Mode, create, route, show};
use crate::client::{Call, Client, Reference, Refused, publisher_name};
use crate::commands::args::Remote;
use crate::project::Project;
use crate::project::lock::Lock;
use crate::skill::agent_definition::Definition;
use crate::system::disk::{self, label};
use crate::system::exit::ExitStatus;
use crate::system::terminal::in_words;

/// Make an agent from a Markdown definition whose frontmatter lists `skills:`
///
/// An item is @publisher/name, perhaps with a version, or a name alone. A name alone means the skill
/// that the project's lock pins, or else the only one of that name that your publishers have.
#[derive(clap::Args)]
pub struct Args {
    /// Such as .claude/agents/reviewer.md
    file: PathBuf,
    /// What to call the agent [default: the definition's `name`, or else its file's]
    #[arg(long)]
    name: Option<String>,
    /// Whose skills the names without a publisher are
    #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    /// If the agent exists, give it these skills and no others; its token stays
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(args: &Args, remote: &Remote, client: &Client) -> Result<ExitStatus> {
    let (file, definition) = (label(&args.file), Definition::read(&args.file)?);
    let name = args.name.as_ref().unwrap_or(&definition.name);
    let name = name.split([' ', '_']).collect::<Vec<_>>().join("-").to_ascii_lowercase();

    let lock = Project::around(disk::parent(&args.file))?.lock()?;
    let mut skills = Vec::new();
    for item in &definition.skills {
        let skill = resolve(item, args, &lock, client);
        let link = args.mode.link(&skill.with_context(|| format!("{file} lists `{item}`"))?);
        if !skills.contains(&link) {
            skills.push(link);
        }
    }

    match client.bytes(&route(&name, &[])) {
        Err(error) if Refused::status_of(&error) == Some(404) => {
            create(remote, client, &NewAgent { name, skills })
        }
        Err(error) => Err(error),
        Ok(_) if args.replace => {
            show(remote, &client.json(&route(&name, &["skills"]).put(&NewLinks { skills }))?)
        }
        Ok(_) => bail!("you have an agent called {name}; pass --replace, or another --name"),
    }
}

/// A stranger's skill is never taken for its name alone: anyone can publish that name, and grant it.
fn resolve(item: &str, args: &Args, lock: &Lock, client: &Client) -> Result<Reference> {
    if item.contains('/') {
        let skill: Reference = item.parse()?;
        if skill.registry.as_ref().is_some_and(|registry| *registry != client.address) {
            bail!("it is not at {}", client.address);
        }
        return Ok(skill);
    }
    let name: SkillName = item.to_ascii_lowercase().parse()?;
    if let Some(publisher) = &args.publisher {
        return format!("@{publisher}/{name}").parse();
    }
    let pin = lock.get(name.as_str()).and_then(|entry| entry.pin.as_ref());
    if let Some(pin) = pin.filter(|pin| pin.registry == client.address) {
        return Ok(if args.mode.follow { pin.skill.clone() } else { pin.by_digest() });
    }

    // A search gives the skills of exactly this name first.
    let (q, shelf) = (Some(name.to_string()), Some(Shelf::Mine));
    let query = ListingQuery { q, shelf, limit: Some(100), ..ListingQuery::default() };
    let found: ListingPage = client.json(&Call::api(&["skills"]).query(&query))?;
    let named = found.skills.into_iter().filter(|listing| listing.name == name);
    let candidates: BTreeSet<_> = named.map(|it| format!("@{}/{name}", it.publisher)).collect();
    match &Vec::from_iter(candidates)[..] {
        [only] => only.parse(),
        [] => bail!("none of your publishers has it; write @publisher/{name}"),
        several => bail!("{} have that name; write one of them instead", in_words(several)),
    }
}
