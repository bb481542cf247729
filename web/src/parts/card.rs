//! A skill in the catalog. The publish form previews one with the same view.

use std::collections::BTreeMap;
use std::ops::Range;

use leptos::prelude::*;
use skillpin_api::{Access, Listing, Marks};
use skillpin_core::{HostId, Verdict};

use super::badge::{Badge, Tone};
use super::icon::Icon;
use crate::format::count;
use crate::paths;

/// The hosts that a card names. It counts the others.
const NAMED_HOSTS: [HostId; 2] = [HostId::ClaudeCode, HostId::Codex];
/// A card shows only the start of a description, so one whose first match comes later is cut.
const BYTES_BEFORE_MATCH: usize = 80;
/// How many `hue-N` classes the style sheet has.
const HUES: usize = 8;

pub struct Card {
    /// `None` for a skill that has no page yet.
    pub link: Option<String>,
    pub publisher: String,
    pub name: String,
    pub version: Option<u32>,
    pub yanked: bool,
    pub withheld: bool,
    pub description: String,
    pub access: Access,
    pub instructions_only: bool,
    pub runs_by_itself: bool,
    pub hosts: BTreeMap<HostId, Verdict>,
    pub marks: Marks,
}

impl From<&Listing> for Card {
    fn from(listing: &Listing) -> Self {
        Self {
            link: Some(paths::skill(&listing.publisher, &listing.name)),
            publisher: listing.publisher.clone(),
            name: listing.name.to_string(),
            version: Some(listing.version.number),
            yanked: listing.version.yanked.is_some(),
            withheld: listing.version.withheld,
            description: listing.description.clone(),
            access: listing.access,
            instructions_only: listing.version.instructions_only,
            runs_by_itself: listing.version.runs_by_itself() == Some(true),
            hosts: listing.version.hosts.clone(),
            marks: Marks::default(),
        }
    }
}

impl Card {
    pub fn view(self) -> impl IntoView {
        let badges = self.badges().into_iter().map(Badge::view).collect_view();
        let version = self.version.map(|number| format!(" · v{number}")).unwrap_or_default();
        view! {
            <article class="card">
                <div class="card-head">
                    {emblem(&self.name)}
                    <div>
                        <h3><a href=self.link>{marked(&self.name, &self.marks.name)}</a></h3>
                        <p class="muted small">{format!("@{}{version}", self.publisher)}</p>
                    </div>
                    {Badge::access(self.access).view()}
                </div>
                <p class="card-description" dir="auto">{marked(&self.description, &self.marks.description)}</p>
                <p class="badges">{badges}</p>
            </article>
        }
    }

    fn badges(&self) -> Vec<Badge> {
        let (named, others): (Vec<HostId>, Vec<HostId>) = self
            .hosts
            .iter()
            .filter_map(|(host, verdict)| loads(*verdict).then_some(*host))
            .partition(|host| NAMED_HOSTS.contains(host));
        let loading = |text: &str| Badge::new(Tone::Plain, text).with(Icon::CHECK);

        let mut badges = Vec::from_iter(self.yanked.then(Badge::yanked));
        badges.extend(self.withheld.then(Badge::withheld));
        badges.extend(self.runs_by_itself.then(Badge::runs_by_itself));
        badges.extend(named.iter().map(|host| loading(host.label())));
        if !others.is_empty() {
            let noun = if named.is_empty() { "host" } else { "more host" };
            badges.push(Badge::new(Tone::Plain, count(others.len() as u64, noun)));
        }
        badges.extend(self.instructions_only.then(Badge::instructions_only));
        badges
    }
}

fn marked(text: &str, marks: &[Range<usize>]) -> impl IntoView + use<> {
    let late = marks.first().map(|first| first.start).filter(|start| *start > BYTES_BEFORE_MATCH);
    let mut from = late.map_or(0, |start| {
        let near = text.ceil_char_boundary(start - BYTES_BEFORE_MATCH / 2);
        text[near..start].find(' ').map_or(near, |space| near + space)
    });
    let mut parts = Vec::new();
    for at in marks {
        let (before, word) = (text[from..at.start].to_owned(), text[at.clone()].to_owned());
        parts.push(
            view! { {(!before.is_empty()).then_some(before)}<mark class="match">{word}</mark> },
        );
        from = at.end;
    }
    view! { {late.map(|_| "…")} {parts} {(from < text.len()).then(|| text[from..].to_owned())} }
}

/// Whether a host gets the skill as it was written.
pub fn loads(verdict: Verdict) -> bool {
    verdict <= Verdict::Warns
}

/// A tile with the initials of `name`, in a colour derived from the name.
pub fn emblem(name: &str) -> impl IntoView + use<> {
    let initials: String = name.split('-').filter_map(|word| word.chars().next()).take(2).collect();
    let hue = name.bytes().map(usize::from).sum::<usize>() % HUES;
    view! { <span class=format!("emblem hue-{hue}") aria-hidden="true">{initials}</span> }
}
