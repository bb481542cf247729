//! `skillpin agent import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use skillpin_api::{ListingPage, ListingQuery, NewAgent, NewLinks, Shelf};
use skillpin_core::SkillName;

use super::{Mode, consent, create, route, show};
use crate::client::{Call, Client, Reference, Refused, Selector, publisher_name};
use crate::commands::args::Remote;
use crate::project::Project;
use crate::project::lock::Lock;
use crate::skill::agent_definition::Definition;
use crate::system::disk::{self, label};
use crate::system::exit::ExitStatus;
use crate::system::terminal::in_words;

/// Create an agent from a Markdown definition whose frontmatter lists `skills:`
///
/// Each item is @publisher/name with an optional version, or a bare name. A bare name means the
/// skill that the project's lock pins, or else the only skill of that name among your publishers.
#[derive(clap::Args)]
pub struct Args {
    /// The definition, such as .claude/agents/reviewer.md
    file: PathBuf,
    /// The agent's name [default: the definition's `name`, or else its file name]
    #[arg(long)]
    name: Option<String>,
    /// The publisher to assume for bare names
    #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    /// If the agent exists, replace its skills; its token stays the same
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

    match client.json(&route(&name, &[])) {
        Err(error) if Refused::status_of(&error) == Some(404) => {
            create(remote, client, NewAgent { name, skills }, &args.mode)
        }
        Err(error) => Err(error),
        Ok(held) if args.replace => {
            consent::review(client, Some(&held), &mut skills, &args.mode.consent)?;
            show(remote, &client.json(&route(&name, &["skills"]).put(&NewLinks { skills }))?)
        }
        Ok(_) => bail!("you have an agent called {name}; pass --replace, or another --name"),
    }
}

/// Resolves one item of `skills:`. A bare name is never searched for among other publishers'
/// skills, since anyone could publish that name and grant it to the user.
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
    let source =
        pin.and_then(|pin| pin.source.registry()).filter(|it| it.address == client.address);
    if let Some((pin, source)) = pin.zip(source) {
        return Ok(source.skill.at((!args.mode.follow).then_some(Selector::Digest(pin.digest))));
    }

    // The search ranks exact name matches first, so one page is enough.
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
