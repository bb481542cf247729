//! A publisher's pages. Only its skills and its sets are public.

mod ci;
mod members;
mod sets;
mod webhooks;

use leptos::prelude::*;
use skillpin_api::{
    AccessRequest, Agent, ListingPage, ListingQuery, Page as Paged, Publisher, Review, Role, Scope,
    Set,
};

pub use self::ci::ci;
pub use self::members::members;
pub use self::sets::{grants, set, sets};
pub use self::webhooks::{webhook, webhooks};
use super::search::Search;
use super::{Events, agent, audit, catalog, requests, review};
use crate::markup::{Markup, each};
use crate::parts::badge::Tone;
use crate::parts::block::{hint, link, notice, section, text};
use crate::parts::layout::{heading, tabbed, tabs};
use crate::parts::list::List;
use crate::text::revealed;
use crate::{Page, Visit, paths};

pub fn skills(
    visit: &Visit,
    publisher: &Publisher,
    sets: &Paged<Set>,
    query: &ListingQuery,
    found: &ListingPage,
) -> Page {
    let name = &publisher.name;
    let search = Search { path: &paths::publisher(name), query };
    let about = publisher.description.as_deref();
    let about = about.map(|it| markup! { <p class="description" dir="auto">{revealed(it)}</p> });
    let links = each(
        &sets.items,
        |set| markup! { <a class="filter" href=paths::set(&set.reference())>{format!("+{}", set.name)}</a> },
    );
    let all = sets.next_cursor.as_ref().map(|_| link(&paths::team(name, "sets"), "All sets"));
    let sets = (!links.is_empty()).then(|| markup! { <nav class="row" aria-label="Sets"><span class="muted">"Sets"</span> {links} {all}</nav> });
    let content = markup! {
        {about} {sets}
        {search.form(&format!("Search @{name}"))} {catalog::results(visit, &search, found)}
    };
    Page::new(format!("@{name}"), body(visit, publisher, "Skills", content)).summary(
        &publisher.description.clone().unwrap_or(format!("Agent Skills published by @{name}.")),
    )
}

pub fn requests(visit: &Visit, publisher: &Publisher, received: &Paged<AccessRequest>) -> Page {
    let path = paths::team(&publisher.name, "requests");
    let empty = "No one has asked yet. Requests for listed skills arrive here.";
    let list = List { path: &path, cursor: "cursor", empty };
    let list = list.of(received, |request| requests::received(&path, request, None));
    let about = markup! {
        <p class="hint">
            "Granting here gives every version. A skill's Access tab can give just one, and revoke."
        </p>
    };
    frame(visit, publisher, "Requests", section("Requests for access", markup! { {about} {list} }))
}

pub fn reviews(
    visit: &Visit,
    publisher: &Publisher,
    waiting: &Paged<Review>,
    decided: &Paged<Review>,
) -> Page {
    let path = paths::team(&publisher.name, "reviews");
    let empty = match publisher.require_review {
        Some(true) => "Nothing waits. Each new version does, until another person approves it.",
        _ => "This publisher does not require review. An owner can turn it on, under Members.",
    };
    let waiting = List { path: &path, cursor: "waiting", empty }.of(waiting, review::entry);
    let decided = (!decided.items.is_empty()).then(|| {
        section(
            "Earlier",
            List { path: &path, cursor: "cursor", empty: "" }.of(decided, review::entry),
        )
    });
    frame(
        visit,
        publisher,
        "Reviews",
        markup! { {section("Waiting for review", waiting)} {decided} },
    )
}

pub fn audit(visit: &Visit, publisher: &Publisher, events: &Events) -> Page {
    let path = paths::team(&publisher.name, "audit");
    let log = audit::log("Who did what", &path, &format!("/api/v1{path}"), events);
    frame(visit, publisher, "Audit log", log)
}

/// `exposed` are the agents whose tokens are known to someone who has left.
pub fn agents(visit: &Visit, publisher: &Publisher, all: &Paged<Agent>, exposed: &[Agent]) -> Page {
    let warnings = each(exposed.iter().filter_map(Agent::token_warning), |warning| {
        notice(Tone::Warn, &format!("{warning} Replace it in the agent's settings."))
    });
    let about = "These agents read what the publisher may read, and outlive whoever made them. \
        Replace a token when someone who had it leaves.";
    let about = markup! { {hint(about)} {warnings} };
    frame(visit, publisher, "Agents", agent::list(visit, Some(&publisher.name), about, all))
}

/// Whether to show requests, grants, the audit log and the forms that change sets.
pub fn may_manage(visit: &Visit, publisher: &Publisher) -> bool {
    publisher.role >= Some(Role::Publisher) && visit.has_scope(Scope::Manage)
}

fn frame(visit: &Visit, publisher: &Publisher, current: &str, content: Markup) -> Page {
    Page::new(format!("{current} · @{}", publisher.name), body(visit, publisher, current, content))
}

fn body(visit: &Visit, publisher: &Publisher, current: &str, content: Markup) -> Markup {
    let name = &publisher.name;
    let mut offered = vec![("Skills", paths::publisher(name)), ("Sets", paths::team(name, "sets"))];
    if publisher.role.is_some() {
        offered.push(("Members", paths::team(name, "members")));
    }
    if publisher.role >= Some(Role::Publisher) && visit.has_scope(Scope::Read) {
        offered.push(("Reviews", paths::team(name, "reviews")));
    }
    if may_manage(visit, publisher) {
        offered.push(("Requests", paths::team(name, "requests")));
        offered.push(("Grants", paths::team(name, "grants")));
        offered.push(("CI", paths::team(name, "ci")));
        offered.push(("Audit log", paths::team(name, "audit")));
    }
    if publisher.role == Some(Role::Owner) && visit.has_scope(Scope::Manage) {
        offered.push(("Agents", paths::team(name, "agents")));
        offered.push(("Webhooks", paths::team(name, "webhooks")));
    }
    let under = match publisher.role {
        Some(role) => format!("Publisher · your role is {}", role.id()),
        None => "Publisher".to_owned(),
    };
    tabbed(
        visit,
        heading(name, text(format!("@{name}")), text(under)),
        tabs(offered, current),
        content,
    )
}
