//! The catalog.

use leptos::prelude::*;
use skillpin_api::{ListingPage, ListingQuery, Shelf};

use super::search::{Search, shelf_label};
use crate::markup::{Markup, each};
use crate::parts::block::{empty, link, text};
use crate::parts::card::Card;
use crate::{FormResult, Page, Visit, paths};

pub fn catalog(visit: &Visit, query: &ListingQuery, found: &ListingPage) -> Page {
    let search = Search { path: paths::CATALOG, query };
    let shelves = visit.viewer.as_ref().and_then(|_| search.shelves());
    let body = markup! {
        <div class="stack loose">
            {visit.outcome.as_ref().map(FormResult::view)}
            <header class="hero stack">
                <h1>"Agent Skills, " <em>"pinned"</em> " to the byte"</h1>
                <p class="lead">
                    "Every skill here is checked against the agents that will load it, and \
                    served exactly as it was published."
                </p>
            </header>
            {search.form("Search skills")}
            {shelves}
            {results(visit, &search, found)}
        </div>
    };
    let title = match (search.words(), query.shelf) {
        (Some(words), _) => format!("Search: {words}"),
        (None, None) => "Agent Skills".to_owned(),
        (None, shelf) => shelf_label(shelf).to_owned(),
    };
    Page::new(title, body)
}

/// The cards, with their filters above and the pager below.
pub(super) fn results(visit: &Visit, search: &Search, found: &ListingPage) -> Markup {
    let title = search.words().map_or("Skills".into(), |words| format!("Results for “{words}”"));
    let cards = each(&found.skills, |listing| markup! { <li>{Card::from(listing).view()}</li> });
    let list = if cards.is_empty() {
        nothing_found(visit, search)
    } else {
        markup! { <ul class="cards">{cards}</ul> }
    };
    markup! {
        <section class="stack">
            <div class="row apart">
                <h2>{title}</h2>
                {search.filters()}
            </div>
            {list}
            {search.pager(found.next_cursor.as_deref())}
        </section>
    }
}

fn nothing_found(visit: &Visit, search: &Search) -> Markup {
    if search.is_narrowed() {
        let advice = markup! {
            "Search reads names and descriptions, never instructions. Try fewer words or filters, or "
            {link(search.path, "see every skill")} "."
        };
        return empty("No skill matches", advice);
    }
    if search.query.shelf == Some(Shelf::Shared) {
        let advice = "Open a listed skill and request access. It appears here once it is granted.";
        return empty("Nothing is shared with you yet", text(advice));
    }
    let advice = match visit.viewer {
        Some(_) => {
            markup! { {link(paths::VALIDATE, "Publish a skill")} " by dropping its folder." }
        }
        None => markup! { {link(&visit.sign_in(), "Sign in")} " to publish one." },
    };
    empty("No skills yet", advice)
}
