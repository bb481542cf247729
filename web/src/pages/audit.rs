//! An audit log, of a publisher, an account or the whole registry.

use leptos::prelude::*;
use skillpin_api::{AuditEvent, AuditFormat, AuditQuery, Page as Paged, PageQuery};

use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, hint, link, moment, notice, section};
use crate::parts::form::options;
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::paths;
use crate::text::revealed;

/// One page of a log.
pub struct Events {
    pub query: AuditQuery,
    /// The error says what is wrong with the query.
    pub found: Result<Paged<AuditEvent>, String>,
    /// `None` if events are kept for ever.
    pub kept_days: Option<u16>,
}

/// The log of the page at `path`. `route` is the same log in the API.
pub fn log(title: &str, path: &str, route: &str, events: &Events) -> Markup {
    let filters = AuditQuery { export: None, page: PageQuery::default(), ..events.query.clone() };
    let is_filtered = filters != AuditQuery::default();
    let empty = if is_filtered { "No event matches." } else { "Nothing has happened yet." };
    let list = List { path: &paths::with_query(path, &filters), cursor: "cursor", empty };
    let list = match &events.found {
        Ok(found) => list.of(found, entry),
        Err(why) => notice(Tone::Bad, why),
    };
    let exports = [(AuditFormat::Csv, "CSV"), (AuditFormat::Jsonl, "JSON Lines")];
    let exports = each(exports, |(format, label)| {
        let query = AuditQuery { export: Some(format), ..filters.clone() };
        markup! { <a class="button compact" href=paths::with_query(route, &query)>{label}</a> }
    });
    let kept = match events.kept_days {
        Some(days) => format!("Events are kept for {}.", count(days.into(), "day")),
        None => "Events are kept for ever.".into(),
    };
    let export = markup! {
        <p class="row">{exports}</p>
        {hint(&format!("The file has every event that matches the filter. {kept}"))}
    };
    let side = markup! {
        {section("Filter", form(path, &filters, is_filtered))} {section("Export", export)}
    };
    columns(section(title, list), side)
}

fn entry(event: &AuditEvent) -> Markup {
    record(
        markup! { <p dir="auto">{revealed(&event.sentence)}</p> },
        markup! { {moment(&event.at)} " " {badge(Badge::new(Tone::Plain, &event.action))} },
        Vec::new(),
    )
}

fn form(path: &str, query: &AuditQuery, is_filtered: bool) -> Markup {
    let input = |name: &str, label: &str, example: &str, value: &Option<String>| {
        let id = format!("filter-{name}");
        markup! {
            <div class="field">
                <label for=id.clone()>{label}</label>
                <input id=id name=name value=value.as_deref() placeholder=example autocapitalize="none" />
            </div>
        }
    };
    let chosen = query.action.as_deref().unwrap_or_default();
    let groups = AuditEvent::actions().filter_map(|action| action.split('.').next());
    let mut actions: Vec<&str> = groups.chain(AuditEvent::actions()).collect();
    actions.extend(["", chosen]);
    actions.sort_unstable();
    actions.dedup();
    let option = |action: &str| match action {
        "" => (String::new(), "Any".to_owned()),
        _ if action.contains('.') => (action.to_owned(), action.to_owned()),
        _ => (action.to_owned(), format!("{action} (all)")),
    };
    let actions = options(actions.into_iter().map(option).collect(), chosen);
    markup! {
        <form class="panel stack" action=path>
            {input("actor", "Who", "An account", &query.actor)}
            <div class="field">
                <label for="filter-action">"Action"</label>
                <select id="filter-action" name="action">{actions}</select>
            </div>
            {input("subject", "Subject", "@publisher/skill", &query.subject)}
            {input("since", "First day", "YYYY-MM-DD", &query.since)}
            {input("until", "Last day", "YYYY-MM-DD", &query.until)}
            <p class="row">
                <button class="button primary">"Filter"</button>
                {is_filtered.then(|| link(path, "Show all"))}
            </p>
        </form>
    }
}
