//! The catalog.

use leptos::prelude::*;
use skillpin_api::{Listing, ListingPage, ListingQuery, Scope, SearchSummary, Shelf};

use super::search::{Search, shelf_label};
use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::block::{empty, hint, link, text};
use crate::parts::card::Card;
use crate::{FormResult, Page, Visit, paths};

pub fn catalog(visit: &Visit, query: &ListingQuery, found: &ListingPage) -> Page {
    let search = Search { path: paths::CATALOG, query };
    let shelves = search.shelves().filter(|_| visit.has_scope(Scope::Read));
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
    let title = match search.words().zip(found.search.as_ref()) {
        Some((words, SearchSummary { count: number, more, .. })) => {
            let results = count((*number).into(), "result");
            format!("{}{results} for “{words}”", if *more { "More than " } else { "" })
        }
        None => "Skills".into(),
    };
    let remarks = found.search.as_ref().map(SearchSummary::remarks).filter(|it| !it.is_empty());
    let cards = each(found.skills.iter().zip(&found.marks), |(listing, marks)| {
        let Listing { publisher, name, version, .. } = listing;
        let page = match marks.is_earlier_version {
            true => paths::version(publisher, name, version.number),
            false => paths::skill(publisher, name),
        };
        let link = Some(paths::with_query(&page, &[("host", search.query.host)]));
        markup! { <li>{Card { link, marks: marks.clone(), ..Card::from(listing) }.view()}</li> }
    });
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
            {search.tags(&found.skills)}
            {remarks.map(|remarks| hint(&remarks.join(" ")))}
            {list}
            {search.pager(found.next_cursor.as_deref())}
        </section>
    }
}

fn nothing_found(visit: &Visit, search: &Search) -> Markup {
    if search.is_narrowed() {
        let ListingQuery { host, instructions_only, shelf, .. } = *search.query;
        let is_filtered = search.words().is_some()
            && (host.is_some()
                || instructions_only
                || shelf.is_some()
                || search.query.tag.is_some());
        let unfiltered = search.changed(|it| {
            (it.host, it.tag, it.instructions_only, it.shelf) = (None, None, false, None)
        });
        let unfiltered =
            is_filtered.then(|| markup! { {link(&unfiltered, "search without the filters")} ", " });
        let sign_in = visit.viewer.is_none().then(|| {
            markup! { " " {link(&visit.sign_in(), "Sign in")} " to find your team's private skills too." }
        });
        let advice = markup! {
            "Search reads names and descriptions, never instructions. Try the name of a tool or a task, "
            {unfiltered} "or " {link(search.path, "see every skill")} "." {sign_in}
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
