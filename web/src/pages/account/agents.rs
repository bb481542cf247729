//! An account's agents.

use leptos::prelude::*;
use skillpin_api::{Agent, Page as Paged, Viewer};

use crate::markup::each;
use crate::pages::agent::list;
use crate::parts::block::{hint, link};
use crate::{Page, Visit, paths};

pub fn agents(visit: &Visit, viewer: &Viewer, agents: &Paged<Agent>) -> Page {
    let about = "An agent is a set of skills with a token of its own. A client that has the token \
        loads those skills over MCP, and can reach no others.";
    let teams = each(visit.owned(), |name| {
        markup! { " " {link(&paths::agents(Some(name)), &format!("Agents of @{name}"))} "." }
    });
    let teams = (!teams.is_empty()).then(|| {
        markup! { <p class="hint">"These end with your account, and a publisher's do not." {teams}</p> }
    });
    let about = markup! { {hint(about)} {teams} };
    super::frame(visit, viewer, "Agents", list(visit, None, about, agents))
}
