//! An agent's settings: replacing its token, and deleting it.

use leptos::prelude::*;
use skillpin_api::Agent;

use crate::parts::block::{date, hint, section, strong};
use crate::parts::form::Form;
use crate::parts::list::record;
use crate::{Page, Visit, paths};

pub fn settings(visit: &Visit, agent: &Agent) -> Page {
    let name = agent.name.as_str();
    let renew = Form::new(visit, paths::of_agent(name, "token"))
        .with(hint("The old token stops working at once, so each client needs the new one."))
        .confirm("Replace", "the token", "Make a new token");
    let delete = Form::new(visit, paths::of_agent(name, "delete"))
        .with(hint("Its token stops working and its trace is deleted. No skill is changed."))
        .confirm("Delete", "the agent", &format!("Delete {name} for good"));
    let records = markup! {
        <ul class="records">
            {record(strong("Token"), super::last_seen(agent), vec![renew])}
            {record(strong("Agent"), markup! { "Made " {date(&agent.created_at)} }, vec![delete])}
        </ul>
    };
    super::frame(visit, agent, "Settings", section("Settings", records))
}
