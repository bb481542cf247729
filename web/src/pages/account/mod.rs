//! The signed-in account's own pages.

mod agents;
mod identities;
mod people;
mod tokens;

use skillpin_api::{AccessRequest, Membership, Page as Paged, Role, Scope, Viewer};

pub use self::agents::agents;
pub use self::identities::identities;
pub use self::people::people;
pub use self::tokens::tokens;
use super::audit::{Events, log};
use super::requests;
use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, empty, hint, link, section, text};
use crate::parts::form::{Field, Form};
use crate::parts::layout::{columns, heading, tabbed, tabs};
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

pub fn publishers(visit: &Visit, viewer: &Viewer, places: &Paged<Membership>) -> Page {
    let list = if places.items.is_empty() {
        let advice = match viewer.makes_publishers {
            true => "Make one to publish skills, or ask an owner of one for an invitation.",
            false => "Ask an owner of one for an invitation.",
        };
        empty("You belong to no publisher", text(advice))
    } else {
        List { path: paths::ACCOUNT, cursor: "cursor", empty: "" }
            .of(places, |it| membership(visit, viewer, it))
    };
    let name = Field(
        "name",
        "Name",
        "Lower-case letters, digits and hyphens. Its skills are @name/skill.",
    );
    let form = match viewer.makes_publishers {
        true => Form::new(visit, paths::PUBLISHERS).line(name).submit("Make the publisher"),
        false => {
            hint("This store lets only some people make publishers. Ask its operator for one.")
        }
    };
    let content = columns(section("Your publishers", list), section("New publisher", form));
    frame(visit, viewer, "Publishers", content)
}

pub fn requests(visit: &Visit, viewer: &Viewer, sent: &Paged<AccessRequest>) -> Page {
    let empty = "You have asked for nothing yet. A listed skill's page has a form for that.";
    let list =
        List { path: paths::SENT_REQUESTS, cursor: "cursor", empty }.of(sent, requests::sent);
    frame(visit, viewer, "Requests", section("Skills that you asked for", list))
}

pub fn activity(visit: &Visit, viewer: &Viewer, events: &Events) -> Page {
    let log = log("What this account did", paths::ACTIVITY, "/api/v1/audit", events);
    frame(visit, viewer, "Activity", log)
}

pub fn audit(visit: &Visit, viewer: &Viewer, events: &Events) -> Page {
    let log = log("Who did what in this store", paths::AUDIT, "/api/v1/registry/audit", events);
    frame(visit, viewer, "Audit log", log)
}

fn membership(
    visit: &Visit,
    viewer: &Viewer,
    Membership { publisher, role }: &Membership,
) -> Markup {
    let name = format!("@{publisher}");
    let members =
        visit.has_scope(Scope::Read).then(|| link(&paths::team(publisher, "members"), "Members"));
    let requests = (*role >= Role::Publisher && visit.has_scope(Scope::Manage))
        .then(|| markup! { " · " {link(&paths::team(publisher, "requests"), "Requests")} });
    let leave = Form::new(
        visit,
        paths::team(publisher, format_args!("members/{}/remove", viewer.name)),
    )
    .with(hint(
        "You lose its skills and your grants to them, and need a new invitation to come back.",
    ))
    .confirm("Leave", &name, &format!("Leave {name}"));
    record(
        markup! { {link(&paths::publisher(publisher), &name)} {badge(Badge::new(Tone::Plain, role.id()))} },
        markup! { {members} {requests} },
        Vec::from_iter((!viewer.operator && visit.has_scope(Scope::Manage)).then_some(leave)),
    )
}

fn frame(visit: &Visit, viewer: &Viewer, current: &str, content: Markup) -> Page {
    let manages = visit.has_scope(Scope::Manage);
    let offered = [
        ("Publishers", paths::ACCOUNT, true),
        ("Agents", paths::AGENTS, visit.has_scope(Scope::Read)),
        ("Tokens", paths::TOKENS, manages),
        ("Requests", paths::SENT_REQUESTS, visit.has_scope(Scope::Read)),
        ("Activity", paths::ACTIVITY, manages),
        ("People", paths::PEOPLE, manages && viewer.operator),
        ("Audit log", paths::AUDIT, manages && viewer.operator),
    ];
    let offered = offered.into_iter().filter(|tab| tab.2).map(|tab| (tab.0, tab.1.to_owned()));
    let under = if viewer.operator { "The operator of this store" } else { "Your account" };
    let heading = heading(&viewer.name, text(&viewer.name), text(under));
    let body = tabbed(visit, heading, tabs(offered.collect(), current), content);
    Page::new(format!("{current} · {}", viewer.name), body)
}
