//! The agents of an account or a publisher, with the form that makes one.

use skillpin_api::{Agent, Page as Paged, Scope};

use super::{badges, last_seen};
use crate::markup::Markup;
use crate::parts::block::{link, section};
use crate::parts::form::{Field, Form};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Visit, paths};

pub fn list(
    visit: &Visit,
    publisher: Option<&str>,
    about: Markup,
    agents: &Paged<Agent>,
) -> Markup {
    let (title, empty) = match publisher {
        Some(_) => ("Agents", "This publisher has no agent yet."),
        None => ("Your agents", "You have no agent yet."),
    };
    let path = paths::agents(publisher);
    let list = List { path: &path, cursor: "cursor", empty }.of(agents, |agent| {
        let id = agent.id();
        let title = markup! { {link(&paths::agent(&id), &id)} {badges(visit, agent)} };
        record(title, last_seen(agent), Vec::new())
    });
    let name = Field("name", "Name", "Lower-case letters, digits and hyphens, such as reviewer.");
    let form = visit
        .has_scope(Scope::Manage)
        .then(|| section("New agent", Form::new(visit, path).line(name).submit("Make the agent")));
    columns(section(title, markup! { {about} {list} }), markup! { {form} })
}
