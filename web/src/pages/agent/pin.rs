//! What a version would bring to an agent, with the button that pins it.

use leptos::prelude::*;
use skillpin_api::{Agent, AgentSkill, Diff, ListingQuery, Release};
use skillpin_core::Risks;

use crate::pages::diff::changes;
use crate::pages::risks::risks;
use crate::parts::badge::Tone;
use crate::parts::block::{notice, section};
use crate::parts::form::{hidden, key};
use crate::{Page, Visit, paths};

/// The form field with which a person accepts that a version runs something by itself.
pub const ALLOW_RUN: &str = "allow_run";

pub struct PinReview<'a> {
    pub publisher: &'a str,
    pub name: &'a str,
    /// `None` if the agent does not have the skill yet.
    pub held: Option<&'a AgentSkill>,
    pub to: Release,
    pub change: PinChange,
    /// The search to go back to.
    pub search: ListingQuery,
}

pub enum PinChange {
    /// From the version that the agent loads now.
    From(Diff),
    /// The agent loads no version now, so all of this one is new.
    Whole(Risks),
}

pub fn pin(visit: &Visit, agent: &Agent, review: &PinReview) -> Page {
    let &PinReview { publisher, name, held, to, .. } = review;
    let (page, version) =
        (paths::skill(publisher, name), paths::version(publisher, name, to.version));
    let label = page.trim_start_matches('/');
    let title = match held {
        Some(_) => format!("Move {label} to version {}", to.version),
        None => format!("Switch on {label}"),
    };
    let (changes, new) = match &review.change {
        PinChange::From(diff) => (changes(&page, diff), &diff.risks),
        PinChange::Whole(all) => {
            let why = held.map(|held| match held.ended {
                true => notice(
                    Tone::Warn,
                    "The agent's skill was deleted. This is a new one of the same name, so read it first.",
                ),
                false => notice(Tone::Info, "The pinned version cannot be read, so nothing can be compared."),
            });
            (markup! { {why} {risks("What it can run", &version, all)} }, all)
        }
    };
    let consent = new.is_automatic().then(|| {
        markup! {
            <label class="choice">
                <input type="checkbox" name=ALLOW_RUN value="true" required />
                "I accept what this version runs by itself"
                <span class="hint">"A host that installs it can do that without asking."</span>
            </label>
        }
    });
    let pins =
        [("Now", held.and_then(|held| held.pin)), ("Next", Some(to))].map(|(when, release)| {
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
    let action =
        paths::with_query(&paths::agent_skill(&agent.id(), publisher, name), &review.search);
    let content = markup! {
        <div class="panel stack tight">{Vec::from(pins)}</div>
        {changes}
        <form class="stack" method="post" action=action autocomplete="off">
            {hidden("digest", &to.digest.to_string())} {key()} {consent}
            <p class="row">
                <button class="button primary">{format!("Pin version {}", to.version)}</button>
                <a class="button" href=format!("{version}/files")>"Read all of it"</a>
                <a class="button" href=paths::with_query(&paths::agent(&agent.id()), &review.search)>"Cancel"</a>
            </p>
        </form>
    };
    super::frame(visit, agent, "Skills", section(&title, content))
}
