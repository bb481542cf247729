//! Lists of things that each have details and actions.

use leptos::prelude::*;
use skillpin_api::Page as Paged;

use crate::markup::{Markup, each};
use crate::paths;

pub fn record(title: Markup, details: Markup, actions: Vec<Markup>) -> Markup {
    markup! {
        <li>
            <div class="record">
                <div class="row">{title}</div>
                <div class="muted small">{details}</div>
            </div>
            {actions}
        </li>
    }
}

/// A paginated list.
pub struct List<'a> {
    /// The page that it is on.
    pub path: &'a str,
    /// The query field that holds its cursor, since a page may have two lists.
    pub cursor: &'a str,
    /// The text to show when the list is empty.
    pub empty: &'a str,
}

impl List<'_> {
    pub fn of<T>(&self, page: &Paged<T>, record: impl FnMut(&T) -> Markup) -> Markup {
        self.frame(each(&page.items, record), page.next_cursor.as_deref())
    }

    fn frame(&self, records: Vec<Markup>, next: Option<&str>) -> Markup {
        if records.is_empty() {
            return markup! { <p class="empty">{self.empty}</p> };
        }
        let older = next.map(|cursor| {
            let path = paths::with_query(self.path, &[(self.cursor, cursor)]);
            markup! { <p><a class="button" href=path rel="next">"Older"</a></p> }
        });
        markup! { <ul class="records">{records}</ul> {older} }
    }
}
