//! The controls of a catalog. Each filter is a link, so it applies at once without a script.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use leptos::prelude::*;
use skillpin_api::{Listing, ListingQuery, Shelf, Sort};
use skillpin_core::HostId;

use crate::markup::{Markup, each};
use crate::parts::form::hidden;
use crate::parts::icon::Icon;
use crate::parts::layout::named_tabs;
use crate::paths;

const SHELVES: [Option<Shelf>; 3] = [None, Some(Shelf::Mine), Some(Shelf::Shared)];
const SORTS: [(Sort, &str); 4] = [
    (Sort::Relevance, "Best match"),
    (Sort::Newest, "Newest"),
    (Sort::Use, "Most used"),
    (Sort::Name, "Name"),
];

const OFFERED_TAGS: usize = 12;
/// Stands for the first page in a trail of cursors.
const FIRST: &str = "1";
/// How many pages back a trail leads.
const TRAIL_PAGES: usize = 20;

/// A search query, and the path of the page that it searches.
pub struct Search<'a> {
    pub path: &'a str,
    pub query: &'a ListingQuery,
}

impl Search<'_> {
    pub fn words(&self) -> Option<&str> {
        self.query.q.as_deref().map(str::trim).filter(|words| !words.is_empty())
    }

    /// Whether clearing the search and filters could show more results.
    pub fn is_narrowed(&self) -> bool {
        let query = self.query;
        self.words().is_some()
            || query.tag.is_some()
            || query.host.is_some()
            || query.instructions_only
            || query.cursor.is_some()
    }

    pub fn form(&self, label: &str) -> Markup {
        let filters = ListingQuery { q: None, cursor: None, trail: None, ..self.query.clone() };
        let filters = serde_urlencoded::to_string(filters).unwrap_or_default();
        let filters: Vec<(String, String)> =
            serde_urlencoded::from_str(&filters).unwrap_or_default();
        markup! {
            <form class="search" role="search" action=self.path>
                {Icon::SEARCH.view()}
                <input type="search" name="q" value=self.words() placeholder=label aria-label=label />
                {each(&filters, |(name, value)| hidden(name, value))}
                <button class="button primary">"Search"</button>
            </form>
        }
    }

    pub fn shelves(&self) -> Option<Markup> {
        let tab = |shelf| (shelf_label(shelf), self.changed(|query| query.shelf = shelf));
        named_tabs("Shelves", SHELVES.map(tab).into(), shelf_label(self.query.shelf))
    }

    pub fn filters(&self) -> Markup {
        let only = self.query.instructions_only;
        let toggled = self.changed(|query| query.instructions_only = !only);
        markup! {
            <nav class="filters row" aria-label="Filters">
                {self.host_menu()}
                <a class="filter" href=toggled aria-current=only.then_some("true")>
                    {if only { Icon::CHECK } else { Icon::TEXT }.view()}
                    "Instructions only"
                </a>
                {self.sort_menu()}
            </nav>
        }
    }

    /// The chosen tag, or else the commonest among `listings`.
    pub fn tags(&self, listings: &[Listing]) -> Option<Markup> {
        let mut counts = BTreeMap::<&String, usize>::new();
        listings
            .iter()
            .flat_map(|it| &it.tags)
            .for_each(|tag| *counts.entry(tag).or_default() += 1);
        let mut tags = Vec::from_iter(counts);
        tags.sort_by_key(|(_, count)| Reverse(*count));
        let links = match &self.query.tag {
            Some(tag) => vec![markup! {
                <a class="filter" href=self.changed(|query| query.tag = None) aria-current="true" title="Show every tag">{Icon::CHECK.view()} {format!("#{tag}")}</a>
            }],
            None => each(tags.into_iter().take(OFFERED_TAGS), |(tag, _)| {
                markup! {
                    <a class="filter" href=self.changed(|query| query.tag = Some(tag.clone()))>{format!("#{tag}")}</a>
                }
            }),
        };
        (!links.is_empty()).then(|| markup! { <nav class="row" aria-label="Tags">{links}</nav> })
    }

    pub fn pager(&self, next: Option<&str>) -> Option<Markup> {
        let here = self.query.cursor.as_deref();
        let trail: Vec<_> = self.query.trail.iter().flat_map(|it| it.split(',')).collect();
        let to = |cursor: &str, trail: &[&str]| {
            let trail = trail[trail.len().saturating_sub(TRAIL_PAGES)..].join(",");
            self.changed(|query| {
                query.cursor = (cursor != FIRST).then(|| cursor.into());
                query.trail = (!trail.is_empty()).then_some(trail);
            })
        };
        let back = here.map(|_| match trail.split_last() {
            Some((cursor, earlier)) => (to(cursor, earlier), "Previous page", "prev"),
            None => (to(FIRST, &[]), "First page", "first"),
        });
        let next = next.map(|cursor| {
            (to(cursor, &[&trail[..], &[here.unwrap_or(FIRST)]].concat()), "Next page", "next")
        });
        let links = each(back.into_iter().chain(next), |(path, label, relation)| {
            markup! { <a class="button" href=path rel=relation>{label}</a> }
        });
        (!links.is_empty())
            .then(|| markup! { <nav class="pager row" aria-label="Pages">{links}</nav> })
    }

    fn host_menu(&self) -> Markup {
        let chosen = self.query.host;
        let hosts = HostId::by_prominence();
        let items = each([None].into_iter().chain(hosts.into_iter().map(Some)), |host| {
            let label = host.map_or("Any host", HostId::label);
            menu_item(&self.changed(|query| query.host = host), label, host == chosen)
        });
        let label = format!("Loads in {}", chosen.map_or("any host", HostId::label));
        menu(&label, chosen.is_some(), items)
    }

    fn sort_menu(&self) -> Markup {
        // Sorting by relevance needs search words.
        let sorts = if self.words().is_some() { &SORTS[..] } else { &SORTS[1..] };
        let (chosen, label) =
            sorts.iter().find(|(sort, _)| Some(*sort) == self.query.sort).unwrap_or(&sorts[0]);
        let items = each(sorts, |(sort, label)| {
            menu_item(&self.changed(|query| query.sort = Some(*sort)), label, sort == chosen)
        });
        menu(&format!("Sort: {label}"), false, items)
    }

    /// The URL of this search's first page, with `change` applied.
    pub fn changed(&self, change: impl FnOnce(&mut ListingQuery)) -> String {
        let mut query = ListingQuery { cursor: None, trail: None, ..self.query.clone() };
        change(&mut query);
        paths::with_query(self.path, &query)
    }
}

pub fn shelf_label(shelf: Option<Shelf>) -> &'static str {
    match shelf {
        None => "All skills",
        Some(Shelf::Mine) => "My skills",
        Some(Shelf::Shared) => "Shared with me",
    }
}

fn menu(label: &str, narrows: bool, items: Vec<Markup>) -> Markup {
    markup! {
        <details class="menu" name="filter">
            <summary class=if narrows { "filter on" } else { "filter" }>{label}</summary>
            <div class="menu-items">{items}</div>
        </details>
    }
}

fn menu_item(path: &str, label: &str, chosen: bool) -> Markup {
    markup! { <a href=path aria-current=chosen.then_some("true")>{label}</a> }
}
