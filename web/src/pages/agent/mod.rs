//! The pages of one agent. They are for its owner alone, or for its publisher's owners.

mod connect;
mod list;
mod pin;
mod settings;
mod shown;
mod skills;
mod trace;

use skillpin_api::{Agent, Scope};

pub use self::connect::connect;
pub(super) use self::list::list;
pub use self::pin::{ALLOW_RUN, PinChange, PinReview, pin};
pub use self::settings::settings;
pub use self::skills::{Offer, skills};
pub use self::trace::trace;
use crate::format::count;
use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, link, moment};
use crate::parts::layout::{heading, tabbed, tabs};
use crate::{Page, Visit, paths};

/// Badges for the agent's skill count, and for anything that needs attention.
fn badges(visit: &Visit, agent: &Agent) -> Markup {
    let behind = agent.skills.iter().filter(|skill| skill.behind().is_some()).count();
    let lost = agent.skills.iter().filter(|skill| skill.served().is_none()).count();
    let yanked =
        agent.skills.iter().filter(|it| it.yanked.is_some() && it.served().is_some()).count();
    let has_ended = agent.expires_at.as_ref().is_some_and(|end| *end <= visit.now);
    markup! {
        {has_ended.then(|| badge(Badge::new(Tone::Bad, "Its token has ended")))}
        {agent.needs_new_token.then(|| badge(Badge::new(Tone::Bad, "Needs a new token")))}
        {badge(Badge::new(Tone::Plain, count(agent.skills.len() as u64, "skill")))}
        {(behind > 0).then(|| badge(Badge::new(Tone::Warn, count(behind as u64, "pin") + " behind")))}
        {(yanked > 0).then(|| badge(Badge::new(Tone::Warn, count(yanked as u64, "yanked pin"))))}
        {(lost > 0).then(|| badge(Badge::new(Tone::Bad, format!("{lost} not loading"))))}
    }
}

fn last_seen(agent: &Agent) -> Markup {
    let end = agent.expires_at.as_deref().map(|end| markup! { " · token until " {moment(end)} });
    match &agent.last_used_at {
        Some(time) => markup! { "Last connected " {moment(time)} {end} },
        None => markup! { "Never connected" {end} },
    }
}

fn frame(visit: &Visit, agent: &Agent, current: &str, content: Markup) -> Page {
    let id = agent.id();
    let name = id.as_str();
    let mut offered = vec![
        ("Skills", paths::agent(name)),
        ("Connect", paths::of_agent(name, "connect")),
        ("Trace", paths::of_agent(name, "trace")),
    ];
    if visit.has_scope(Scope::Manage) {
        offered.push(("Settings", paths::of_agent(name, "settings")));
    }
    let title =
        markup! { {link(&paths::agents(agent.publisher.as_deref()), "Agents")} " / " {name} };
    let body =
        tabbed(visit, heading(name, title, badges(visit, agent)), tabs(offered, current), content);
    Page::new(format!("{current} · {name} · Agents"), body)
}
