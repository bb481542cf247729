//! What changed between two versions.

use leptos::prelude::*;
use skillpin_api::{Diff, DiffQuery, ListingDetail, Version};

use crate::format::count;
use crate::markup::Markup;
use crate::pages::diff::changes;
use crate::parts::badge::Badge;
use crate::parts::block::{empty, link, text};
use crate::parts::form::options;
use crate::text::revealed;
use crate::{Page, Visit, paths};

/// `only` is the path of the one file that was asked for.
pub fn diff(visit: &Visit, detail: &ListingDetail, diff: &Diff, only: Option<&str>) -> Page {
    let &Diff { from, to, .. } = diff;
    let path = paths::within(&detail.listing, "diff");
    let what = match only {
        Some(file) => markup! { "Changes to " <code>{revealed(file)}</code> },
        None => {
            let files = diff.files.len() - diff.renames.len();
            text(format!("{} changed", count(files as u64, "file")))
        }
    };
    let all = only.map(|_| {
        let all = paths::with_query(&path, &DiffQuery { from, to, path: None });
        markup! { <p>{link(&all, "Show all changed files")}</p> }
    });
    let compared = detail.versions.iter().rev().filter(|it| [from, to].contains(&it.number));
    let changes = match only {
        Some(_) if diff.files.is_empty() => {
            empty("No difference", text("This file is the same in both versions."))
        }
        _ => changes(&paths::skill(&detail.listing.publisher, &detail.listing.name), diff),
    };
    let content = markup! {
        <section class="stack">
            <div class="row apart">
                <h2 class="compared">{what} {format!(" from version {from} to {to}")}</h2>
                {picker(&path, detail, diff)}
            </div>
            {Vec::from_iter(compared.filter_map(yanked))} {all} {changes}
        </section>
    };
    super::frame(visit, detail, "Changes", content)
}

fn yanked(version: &Version) -> Option<Markup> {
    let reason = version.yanked.as_ref()?;
    Some(markup! {
        <div class="notice warn">
            <strong>{format!("Version {} is yanked.", version.number)}</strong>
            <p class="message" dir="auto">{revealed(reason)}</p>
        </div>
    })
}

fn picker(path: &str, detail: &ListingDetail, diff: &Diff) -> Markup {
    let is_readable = |version: &&Version| {
        detail.readable_versions.binary_search_by(|it| version.number.cmp(it)).is_ok()
    };
    let option = |version: &Version| {
        let state = Badge::withdrawn(version).map(|it| format!(" ({})", it.text.to_lowercase()));
        let number = version.number;
        (number.to_string(), format!("Version {number}{}", state.unwrap_or_default()))
    };
    let select = |name: &str, label: &str, chosen: u32| {
        let versions = detail.versions.iter().filter(is_readable).map(option).collect();
        markup! {
            <span class="row inline">
                <label for=name>{label}</label>
                <select id=name name=name>{options(versions, &chosen.to_string())}</select>
            </span>
        }
    };
    markup! {
        <form class="row inline small" action=path>
            {select("from", "From", diff.from)} {select("to", "To", diff.to)}
            <button class="button compact">"Compare"</button>
        </form>
    }
}
