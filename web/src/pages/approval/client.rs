//! Connecting an MCP client to an agent.

use leptos::prelude::*;
use skillpin_api::{AgentChoice, Applicant, Destination, Problem};

use crate::format::count;
use crate::markup::Markup;
use crate::parts::badge::Tone;
use crate::parts::block::{facts, hint, intro, notice, strong, text};
use crate::parts::form::{Choice, Field, Form};
use crate::parts::layout::narrow;
use crate::text::revealed;
use crate::{Page, Visit};

const TITLE: &str = "Connect a client";
const NEW_AGENT: &str = "Lower-case letters, digits and hyphens. It starts with no skills: add them \
    under Agents, and the client needs no restart.";

pub fn client(visit: &Visit, applicant: &Applicant, agents: &[AgentChoice]) -> Page {
    let lead = "It will be able to load the skills of one agent, and to do nothing else.";
    let warning = match &applicant.destination {
        Destination::Site(host) => notice(
            Tone::Warn,
            &format!(
                "Whoever runs {host} will be able to read those skills. Go on only if you have just \
                 asked that site to connect."
            ),
        ),
        _ => {
            hint("Any program can give itself any name. Go on only if you have just started this.")
        }
    };
    let form = Form::new(visit, visit.here()).with(about(applicant)).with(warning);
    let form =
        if agents.is_empty() {
            form.line(Field("name", "Name your first agent", NEW_AGENT))
        } else {
            let sizes: Vec<_> = agents.iter().map(|it| count(it.skills.into(), "skill")).collect();
            let choices = agents.iter().zip(&sizes).map(|(AgentChoice { name, .. }, meaning)| {
                Choice { value: name, label: name, meaning, checked: agents.len() == 1 }
            });
            form.choices(Field("agent", "Agent", ""), "radio", choices.collect())
                .optional_line(Field("name", "Or name a new agent", NEW_AGENT), "")
        };
    let content = markup! {
        {form.submit_or_deny("Connect")}
        {hint("You can revoke the connection at any time, on the agent's Connect page.")}
    };
    Page::new(TITLE, narrow(visit, intro(TITLE, lead), content))
}

/// For a request that is wrong. `back` is the address that tells the client so.
pub fn refused(visit: &Visit, applicant: &Applicant, problem: &Problem, back: &str) -> Page {
    let content = markup! {
        <div class="panel stack">
            {about(applicant)}
            <p><a class="button" href=back>"Return to the client"</a></p>
        </div>
    };
    let title = "The client cannot connect";
    Page::new(title, narrow(visit, intro(title, &problem.detail), content))
}

fn about(applicant: &Applicant) -> Markup {
    let destination = match &applicant.destination {
        Destination::ThisComputer => text("a program on this computer"),
        Destination::App(scheme) => {
            markup! { "the app for " {strong(&format!("{scheme}:"))} " links" }
        }
        Destination::Site(host) => strong(host),
    };
    facts(vec![
        ("It calls itself", markup! { <strong dir="auto">{revealed(&applicant.name)}</strong> }),
        (
            "That name comes from",
            text(applicant.described_by.as_deref().unwrap_or("the client alone")),
        ),
        ("Your answer goes to", destination),
    ])
}
