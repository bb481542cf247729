//! The diff between a pinned version and a newer one, with the button that moves the pin.

use leptos::prelude::*;
use skillpin_api::{Agent, AgentSkill, Diff, Release};

use crate::pages::diff::changes;
use crate::parts::badge::Tone;
use crate::parts::block::{notice, section};
use crate::parts::form::{hidden, key};
use crate::{Page, Visit, paths};

/// `diff` is from the pinned version to `to`. It is `None` if the pinned version can no longer be
/// read.
pub fn pin(
    visit: &Visit,
    agent: &Agent,
    skill: &AgentSkill,
    to: Release,
    diff: Option<&Diff>,
) -> Page {
    let page = paths::skill(&skill.publisher, &skill.name);
    let title = format!("Move {} to version {}", page.trim_start_matches('/'), to.version);
    let changes = match diff {
        Some(diff) => changes(&format!("{page}/diff"), diff),
        None if skill.ended => notice(
            Tone::Warn,
            "The agent's skill was deleted. This is a new one of the same name, so read it first.",
        ),
        None => {
            notice(Tone::Info, "The pinned version cannot be read, so nothing can be compared.")
        }
    };
    let files = paths::version(&skill.publisher, &skill.name, to.version) + "/files";
    let pins = [("Now", skill.pin), ("Next", Some(to))].map(|(when, release)| {
        release.map(|Release { version, digest }| {
            markup! {
                <p class="small">
                    {format!("{when}: version {version}")}
                    <code class="digest muted">{digest.to_string()}</code>
                </p>
            }
        })
    });
    // The form submits the digest on screen, so a version published in the meantime is not pinned
    // by accident.
    let content = markup! {
        <div class="panel stack tight">{Vec::from(pins)}</div>
        {changes}
        <form class="row" method="post" action=paths::agent_skill(&agent.name, &skill.publisher, &skill.name)>
            {hidden("digest", &to.digest.to_string())} {key()}
            <button class="button primary">{format!("Pin version {}", to.version)}</button>
            <a class="button" href=files>"Read all of it"</a>
            <a class="button" href=paths::agent(&agent.name)>"Cancel"</a>
        </form>
    };
    super::frame(visit, agent, "Skills", section(&title, content))
}
