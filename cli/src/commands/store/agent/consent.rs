//! Shows what new links would let an agent run, and asks if any of it runs by itself.

use anyhow::Result;
use skillpin_api::{Agent, AgentSkill, Contents, Diff, DiffQuery, NewLink};
use skillpin_core::Risks;

use crate::client::{Call, Client, Reference};
use crate::commands::args::RunConsent;
use crate::skill::report::risks;
use crate::system::terminal;

/// Fails unless the user accepts `links`. Each new pin is narrowed to the version that was shown.
pub fn review(
    client: &Client,
    agent: Option<&Agent>,
    links: &mut [NewLink],
    consent: &RunConsent,
) -> Result<()> {
    let mut running = Vec::new();
    for link in links {
        let skill: Reference = link.skill.parse()?;
        let is_same = |it: &&AgentSkill| it.publisher == skill.publisher && it.name == skill.name;
        let held = agent.and_then(|agent| agent.skills.iter().find(is_same));
        // If there is no such skill or version, the registry refuses the link and says why.
        let Some(detail) = client.find(&skill)? else { continue };
        let Some(version) = link.brings(held, &detail) else { continue };
        // A digest would also renew a link to a deleted skill, which replacing a set must not do.
        if !link.follow && held.is_none_or(|held| !held.ended) {
            link.digest = version.digest;
        }
        let (to, label) = (version.number, format!("{}@{}", link.skill, version.number));
        let (heading, new) = match held.and_then(AgentSkill::served) {
            Some(from) => (format!("New in {label}:"), added(client, &skill, from.version, to)?),
            None if version.capabilities.as_ref().is_some_and(Vec::is_empty) => continue,
            None => (format!("{label} can run:"), all(client, &skill, to)?),
        };
        terminal::tell(&risks::text(&heading, &new));
        running.extend(new.is_automatic().then_some(label));
    }
    consent.ask(&running)
}

fn added(client: &Client, skill: &Reference, from: u32, to: u32) -> Result<Risks> {
    let query = DiffQuery { from, to, path: None };
    Ok(client.json::<Diff>(&Call::skill(skill, &["diff"]).query(&query))?.risks)
}

fn all(client: &Client, skill: &Reference, version: u32) -> Result<Risks> {
    let call = Call::skill(skill, &["versions", &version.to_string(), "contents"]);
    let mut risks = Risks::default();
    risks.capabilities = client.json::<Contents>(&call)?.report.capabilities;
    Ok(risks)
}
