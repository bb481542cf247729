//! A skill's public page. It shows only the listing, never the package's content, whoever the
//! viewer is.

use leptos::prelude::*;
use skillpin_api::{AccessRequest, DiffQuery, Listing, ListingDetail, LogLine, Version};
use skillpin_core::{HostId, byte_size};

use super::{OVERVIEW, capabilities, frame, hosts, install, latest, log, request};
use crate::format::count;
use crate::markup::{Markup, each};
use crate::pages::provenance::{origin, provenance};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, facts, hint, link, more, section, snippet, text};
use crate::parts::layout::columns;
use crate::parts::list::record;
use crate::text::revealed;
use crate::{Page, Visit, paths};

/// How many versions are shown. Older ones are collapsed.
const RECENT_VERSIONS: usize = 8;

/// The access requests that are relevant to the viewer.
#[derive(Default)]
pub struct RelevantRequests {
    /// The viewer's own latest request for this skill.
    pub asked: Option<AccessRequest>,
    /// Whether other people's requests are waiting for the viewer's decision.
    pub awaited: bool,
}

/// `host` is the one whose install instructions were asked for.
pub fn overview(
    visit: &Visit,
    detail: &ListingDetail,
    requests: &RelevantRequests,
    entries: &[LogLine],
    host: Option<HostId>,
) -> Page {
    let listing = &detail.listing;
    let waiting = requests.awaited.then(|| {
        let decide = link(&paths::within(listing, "access"), "Grant or decline it.");
        markup! { <p class="notice info"><span>"Someone is waiting for access. " {decide}</span></p> }
    });
    let main = markup! {
        {waiting}
        {caution(detail)}
        {capabilities::withheld(detail)}
        <p class="description" dir="auto">{revealed(&listing.description)}</p>
        {tags(listing)}
        {listing.version.digest.is_none().then(|| request::ask(visit, detail, requests.asked.as_ref()))}
        {capabilities::capabilities(detail)}
        {(!listing.version.blocked && !listing.version.withheld).then(|| install::install(visit, detail, host))}
        {hosts::hosts(detail, host)}
        {section("Versions", versions(detail))}
    };
    frame(visit, detail, OVERVIEW, columns(main, about(listing, entries)))
}

fn tags(listing: &Listing) -> Option<Markup> {
    let links = each(
        &listing.tags,
        |tag| markup! { <a class="filter" href=paths::with_query(paths::CATALOG, &[("tag", tag)])>{format!("#{tag}")}</a> },
    );
    (!links.is_empty()).then(|| markup! { <nav class="row" aria-label="Tags">{links}</nav> })
}

/// A notice if this version is blocked, yanked or not the latest.
fn caution(detail: &ListingDetail) -> Option<Markup> {
    let listing = &detail.listing;
    let instead = latest(detail).filter(|latest| *latest != listing.version.number).map(|latest| {
        link(
            &paths::skill(&listing.publisher, &listing.name),
            &format!("Version {latest} is the latest."),
        )
    });
    let (tone, warning) = match listing.version.blocked {
        true => (Tone::Bad, "This version is blocked. Nobody can fetch it, and copies should go."),
        false => (Tone::Warn, "This version is yanked. Only existing pins should use it."),
    };
    match &listing.version.yanked {
        Some(reason) => Some(markup! {
            <div class=tone.on("notice")>
                <strong>{warning}</strong>
                <p class="message" dir="auto">{revealed(reason)}</p>
                {instead}
            </div>
        }),
        None => instead.map(|instead| {
            markup! { <p class="notice info"><span>"This is an earlier version. " {instead}</span></p> }
        }),
    }
}

fn versions(detail: &ListingDetail) -> Markup {
    let listing = &detail.listing;
    let latest = latest(detail);
    let readable =
        |number: &u32| detail.readable_versions.binary_search_by(|it| number.cmp(it)).is_ok();
    let entry = |(index, version): (usize, &Version)| {
        let path = paths::version(&listing.publisher, &listing.name, version.number);
        let shown = (version.number == listing.version.number).then_some("true");
        let mark = Badge::withdrawn(version)
            .or((Some(version.number) == latest).then(|| Badge::new(Tone::Good, "Latest")));
        let before = detail.versions.get(index + 1).map(|before| before.number);
        let changes =
            before.filter(|from| readable(from) && readable(&version.number)).map(|from| {
                let query = DiffQuery { from, to: version.number, path: None };
                let path = paths::with_query(&paths::within(listing, "diff"), &query);
                markup! { {link(&path, &format!("Changes from {from}"))} " · " }
            });
        record(
            markup! {
                <a href=path aria-current=shown>{format!("Version {}", version.number)}</a>
                {mark.map(badge)}
            },
            markup! { {version.note.as_deref().map(|it| markup! { <p class="message" dir="auto">{revealed(it)}</p> })} {version.digest.map(|it| markup! { <code class="digest">{it.to_string()}</code> })} },
            vec![markup! { <p class="muted small">{changes} {date(&version.published_at)}</p> }],
        )
    };
    let mut recent = each(detail.versions.iter().enumerate(), entry);
    let earlier = recent.split_off(recent.len().min(RECENT_VERSIONS));
    let earlier = (!earlier.is_empty()).then(|| {
        let label = count(earlier.len() as u64, "earlier version");
        more(&label, markup! { <ol class="records">{earlier}</ol> })
    });
    markup! { <ol class="records">{recent}</ol> {earlier} }
}

fn about(listing: &Listing, entries: &[LogLine]) -> Markup {
    let version = &listing.version;
    let bound = if version.digest.is_some() { "" } else { "Up to " };
    let tokens = |estimate: u32| match estimate {
        0 => text("None"),
        _ => text(format!("{bound}{}", count(estimate.into(), "token"))),
    };
    let general = facts(vec![
        ("Published", date(&version.published_at)),
        ("Licence", text(listing.license.as_deref().unwrap_or("Not stated"))),
        ("Size", text(format!("{bound}{}", byte_size(version.size)))),
    ]);
    let cost = facts(vec![
        ("In every prompt", tokens(version.tokens.description)),
        ("When it is used", tokens(version.tokens.body)),
        ("Files, on request", tokens(version.tokens.resources)),
    ]);
    let digest = match version.digest {
        Some(digest) => markup! {
            {snippet("the digest", &digest.to_string())}
            {hint("The SHA-256 of the package. The bytes behind it never change.")}
        },
        None => hint("Those who may download this version see its digest."),
    };
    markup! {
        <div class="panel stack loose">
            {section("About", general)}
            {section("Estimated context", cost)}
            {section("Digest", digest)}
            {log::entries(entries)}
            {version.provenance.as_ref().map(provenance)}
            {version.origin.as_ref().map(origin)}
        </div>
    }
}
