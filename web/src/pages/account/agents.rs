//! An account's agents.

use skillpin_api::{Agent, Page as Paged, Scope, Viewer};

use crate::pages::agent::{badges, last_seen};
use crate::parts::block::{hint, link, section};
use crate::parts::form::{Field, Form};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

pub fn agents(visit: &Visit, viewer: &Viewer, agents: &Paged<Agent>) -> Page {
    let about = "An agent is a set of skills with a token of its own. A client that has the token \
        loads those skills over MCP, and can reach no others.";
    let list = List { path: paths::AGENTS, cursor: "cursor", empty: "You have no agent yet." };
    let list = list.of(agents, |agent| {
        let title =
            markup! { {link(&paths::agent(&agent.name), &agent.name)} {badges(visit, agent)} };
        record(title, last_seen(agent), Vec::new())
    });
    let name = Field("name", "Name", "Lower-case letters, digits and hyphens, such as reviewer.");
    let form = visit.has_scope(Scope::Manage).then(|| {
        section("New agent", Form::new(visit, paths::AGENTS).line(name).submit("Make the agent"))
    });
    let main = section("Your agents", markup! { {hint(about)} {list} });
    super::frame(visit, viewer, "Agents", columns(main, markup! { {form} }))
}
