//! Page layouts: headings, tabs and columns.

use leptos::prelude::*;

use super::card::emblem;
use crate::markup::{Markup, each};
use crate::{FormResult, Visit};

/// A tab's label and URL.
pub type Tab = (&'static str, String);

/// The heading of the pages about one skill, publisher or account.
pub fn heading(name: &str, title: Markup, under: Markup) -> Markup {
    markup! {
        <header class="heading">
            {emblem(name)}
            <div class="stack tight">
                <h1>{title}</h1>
                <p class="badges muted">{under}</p>
            </div>
        </header>
    }
}

/// A row of tabs, with the one labelled `current` marked. A single tab is not shown.
pub fn tabs(tabs: Vec<Tab>, current: &str) -> Option<Markup> {
    named_tabs("Sections", tabs, current)
}

/// Like [`tabs`], with an accessible `name`. Two rows on one page need different names.
pub fn named_tabs(name: &str, tabs: Vec<Tab>, current: &str) -> Option<Markup> {
    (tabs.len() > 1).then(|| {
        let links = each(tabs, |(label, path)| {
            markup! { <a href=path aria-current=(label == current).then_some("page")>{label}</a> }
        });
        markup! { <nav class="tabs" aria-label=name>{links}</nav> }
    })
}

/// A heading, its tabs, the result of the last form, and the content.
pub fn tabbed(visit: &Visit, heading: Markup, tabs: Option<Markup>, content: Markup) -> Markup {
    markup! {
        <div class="stack loose">
            <div class="stack">{heading} {tabs}</div>
            {visit.outcome.as_ref().map(FormResult::view)}
            {content}
        </div>
    }
}

/// A page that is one short form or message.
pub fn narrow(visit: &Visit, intro: Markup, content: Markup) -> Markup {
    let outcome = visit.outcome.as_ref().map(FormResult::view);
    markup! { <div class="narrow stack loose">{intro} {outcome} {content}</div> }
}

/// Like [`columns`], but on a phone `side` comes first.
pub fn columns_side_first(main: Markup, side: Markup) -> Markup {
    markup! {
        <div class="columns side-first">
            <div class="stack loose">{side}</div>
            <div class="stack loose">{main}</div>
        </div>
    }
}

/// On a phone, `side` comes after `main`.
pub fn columns(main: Markup, side: Markup) -> Markup {
    markup! {
        <div class="columns">
            <div class="stack loose">{main}</div>
            <div class="stack loose">{side}</div>
        </div>
    }
}
