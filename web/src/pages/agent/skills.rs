//! The skills that an agent has, and those that it could have.

use leptos::prelude::*;
use skillpin_api::{Agent, AgentSkill, LinkState, Listing, ListingQuery, Release};
use skillpin_core::SkillList;

use super::shown::shown;
use crate::format::excerpt;
use crate::markup::{Markup, each};
use crate::pages::search::Search;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, empty, hint, link, section, text};
use crate::parts::form::{hidden, inline};
use crate::parts::list::record;
use crate::text::revealed;
use crate::{Page, Visit, paths};

const DESCRIPTION_CHARS: usize = 160;

/// One page of the catalog, to choose from.
pub struct Offer {
    pub query: ListingQuery,
    pub listings: Vec<Listing>,
    pub next_cursor: Option<String>,
}

/// `offer` is `Some` if the viewer may change the agent.
pub fn skills(visit: &Visit, agent: &Agent, lists: &[SkillList], offer: Option<&Offer>) -> Page {
    let own = if agent.skills.is_empty() {
        empty("No skill is switched on", text("Until one is, a client sees no tools."))
    } else {
        let records = each(&agent.skills, |skill| linked(agent, skill, offer.is_some()));
        markup! {
            {hint("A pinned skill never changes. One that follows gets each new version at once.")}
            <ul class="records">{records}</ul>
        }
    };
    let content = markup! {
        {section("Switched on", own)} {offer.map(|offer| section("Add skills", choices(agent, offer)))}
        {shown(lists)}
    };
    super::frame(visit, agent, "Skills", content)
}

fn linked(agent: &Agent, skill: &AgentSkill, editable: bool) -> Markup {
    let page = paths::skill(&skill.publisher, &skill.name);
    let label = page.trim_start_matches('/');
    let mode = match (skill.pin, skill.latest) {
        (Some(pin), _) => format!("Pinned to version {}", pin.version),
        (None, Some(latest)) if !skill.ended => {
            format!("Follows the latest, version {}", latest.version)
        }
        (None, _) => "Follows the latest".to_owned(),
    };
    let marks = [
        Some(Badge::new(Tone::Plain, mode)),
        skill.behind().map(|it| Badge::new(Tone::Warn, format!("Behind version {}", it.version))),
        skill.yanked.as_ref().map(|_| Badge::yanked()),
        skill.prompt_only.then(|| Badge::new(Tone::Info, "Prompt only")),
        (skill.state != LinkState::Ready).then(|| Badge::new(Tone::Bad, "Not loading")),
    ];
    let reason = skill.yanked.as_deref();
    let reason = reason.map(|why| markup! { <p class="message" dir="auto">{revealed(why)}</p> });
    let details = match skill.served() {
        Some(served) => markup! {
            {reason}
            <code class="digest">{served.digest.to_string()}</code>
        },
        None => markup! { {reason} {format!("It {}.", skill.state.phrase())} },
    };
    let title = markup! { {link(&page, label)} {each(marks.into_iter().flatten(), badge)} };
    record(title, details, if editable { actions(agent, skill, label) } else { Vec::new() })
}

fn actions(agent: &Agent, skill: &AgentSkill, label: &str) -> Vec<Markup> {
    let path = paths::agent_skill(&agent.id(), &skill.publisher, &skill.name);
    let differs = |latest: &Release| skill.pin.is_some_and(|pin| pin.digest != latest.digest);
    let review = skill.latest.filter(|latest| skill.ended || differs(latest));
    // Switching to "follow" would also change the version, so it is offered only after the review.
    let mode = skill.latest.filter(|_| review.is_none()).map(|latest| match skill.pin {
        Some(_) => inline(&path, Some(hidden("follow", "true")), "Follow", label),
        None => inline(&path, Some(hidden("digest", &latest.digest.to_string())), "Pin", label),
    });
    let review = review.map(|_| {
        markup! {
            <a class="button compact" href=path.as_str() aria-label=format!("Review changes of {label}")>
                "Review changes"
            </a>
        }
    });
    let off = inline(&format!("{path}/remove"), None, "Switch off", label);
    vec![markup! { <div class="row">{review} {mode} {off}</div> }]
}

fn choices(agent: &Agent, offer: &Offer) -> Markup {
    let search = Search { path: &paths::agent(&agent.id()), query: &offer.query };
    let list = if offer.listings.is_empty() {
        let advice = "An agent can have its owner's skills, those shared with them, and open ones.";
        empty("No skill matches", text(advice))
    } else {
        let records = each(&offer.listings, |listing| choice(agent, &offer.query, listing));
        markup! { <ul class="records">{records}</ul> }
    };
    markup! {
        {search.form("Search skills")} {search.shelves()} {list}
        {search.pager(offer.next_cursor.as_deref())}
    }
}

fn choice(agent: &Agent, query: &ListingQuery, listing: &Listing) -> Markup {
    let page = paths::skill(&listing.publisher, &listing.name);
    let label = page.trim_start_matches('/');
    let action = match agent.skills.iter().find(|skill| skill.name == listing.name) {
        Some(own) if own.publisher == listing.publisher => badge(Badge::new(Tone::Good, "On")),
        Some(own) => hint(&format!("It has a skill of this name, from @{}.", own.publisher)),
        None if listing.version.digest.is_none() => {
            markup! { <p class="small">{link(&page, "Request access")}</p> }
        }
        None if listing.version.yanked.is_some() => badge(Badge::yanked()),
        None if listing.version.withheld => badge(Badge::withheld()),
        None => {
            // Keep the search query, so that the next skill can be picked from the same list.
            let path = paths::agent_skill(&agent.id(), &listing.publisher, &listing.name);
            let digest = listing.version.digest.map(|it| hidden("digest", &it.to_string()));
            inline(&paths::with_query(&path, query), digest, "Switch on", label)
        }
    };
    let description = revealed(&excerpt(&listing.description, DESCRIPTION_CHARS));
    let runs = (listing.version.runs_by_itself() == Some(true)).then(Badge::runs_by_itself);
    record(
        markup! { {link(&page, label)} {badge(Badge::access(listing.access))} {runs.map(badge)} },
        markup! { <p dir="auto">{description}</p> },
        vec![action],
    )
}
