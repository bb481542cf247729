//! The pages of one skill.

mod access;
mod capabilities;
mod diff;
mod fetches;
mod hosts;
mod install;
mod log;
mod overview;
mod package;

mod request;
mod settings;
mod viewer;

use skillpin_api::{ListingDetail, Role, Scope};

pub use self::access::access;
pub use self::diff::diff;
pub use self::fetches::{Usage, fetches};
pub use self::overview::{RelevantRequests, overview};
pub use self::settings::settings;
pub use self::viewer::{OpenFile, viewer};
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, link};
use crate::parts::layout::{Tab, heading, tabbed, tabs};
use crate::{Page, Visit, paths};

const OVERVIEW: &str = "Overview";

/// Whether to show the publisher's actions that need `scope`.
pub fn may(visit: &Visit, detail: &ListingDetail, scope: Scope) -> bool {
    detail.role >= Some(Role::Publisher) && visit.has_scope(scope)
}

/// Wraps a skill's page. Its link preview uses only the listing's description, never the package's
/// content.
fn frame(visit: &Visit, detail: &ListingDetail, current: &str, content: Markup) -> Page {
    let listing = &detail.listing;
    let publisher = format!("@{}", listing.publisher);
    let badges = [
        Some(Badge::new(Tone::Plain, format!("Version {}", listing.version.number))),
        Badge::withdrawn(&listing.version),
        Some(Badge::access(listing.access)),
        listing.version.instructions_only.then(Badge::instructions_only),
        (listing.version.runs_by_itself() == Some(true)).then(Badge::runs_by_itself),
    ];
    let heading = heading(
        listing.name.as_str(),
        markup! {
            {link(&paths::publisher(&listing.publisher), &publisher)} "/" <wbr /> {listing.name.as_str()}
        },
        markup! { {each(badges.into_iter().flatten(), badge)} },
    );
    let title = match current {
        OVERVIEW => format!("{publisher}/{}", listing.name),
        _ => format!("{current} · {publisher}/{}", listing.name),
    };
    let body = tabbed(visit, heading, tabs(offered(visit, detail), current), content);
    Page::new(title, body).summary(&listing.description)
}

fn offered(visit: &Visit, detail: &ListingDetail) -> Vec<Tab> {
    let listing = &detail.listing;
    let offered = [
        (OVERVIEW, overview_path(detail), true),
        ("Files", paths::files(listing), detail.readable),
        ("Changes", paths::within(listing, "diff"), detail.readable_versions.len() > 1),
        ("Access", paths::within(listing, "access"), may(visit, detail, Scope::Manage)),
        ("Fetches", paths::within(listing, "fetches"), may(visit, detail, Scope::Manage)),
        ("Settings", paths::within(listing, "settings"), may(visit, detail, Scope::Publish)),
    ];
    offered.into_iter().filter(|tab| tab.2).map(|tab| (tab.0, tab.1)).collect()
}

/// The newest version that is not yanked.
fn latest(detail: &ListingDetail) -> Option<u32> {
    detail.versions.iter().find(|version| version.yanked.is_none()).map(|version| version.number)
}

/// The page of the version that is shown. The latest has no number in its URL.
fn overview_path(detail: &ListingDetail) -> String {
    let listing = &detail.listing;
    match listing.version.number {
        number if latest(detail) == Some(number) => paths::skill(&listing.publisher, &listing.name),
        number => paths::version(&listing.publisher, &listing.name, number),
    }
}
