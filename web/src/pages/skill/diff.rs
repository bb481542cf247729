//! What changed between two versions.

use leptos::prelude::*;
use skillpin_api::{Diff, ListingDetail};

use crate::format::count;
use crate::markup::Markup;
use crate::pages::diff::changes;
use crate::parts::form::options;
use crate::{Page, Visit, paths};

pub fn diff(visit: &Visit, detail: &ListingDetail, diff: &Diff) -> Page {
    let path = paths::within(&detail.listing, "diff");
    let files = count(diff.files.len() as u64, "file");
    let content = markup! {
        <section class="stack">
            <div class="row apart">
                <h2>{format!("{files} changed from version {} to {}", diff.from, diff.to)}</h2>
                {picker(&path, detail, diff)}
            </div>
            {changes(&paths::skill(&detail.listing.publisher, &detail.listing.name), diff)}
        </section>
    };
    super::frame(visit, detail, "Changes", content)
}

fn picker(path: &str, detail: &ListingDetail, diff: &Diff) -> Markup {
    let select = |name: &str, label: &str, chosen: u32| {
        let versions = detail.readable_versions.iter();
        let versions = versions.map(|it| (it.to_string(), format!("Version {it}"))).collect();
        markup! {
            <label for=name>{label}</label>
            <select id=name name=name>{options(versions, &chosen.to_string())}</select>
        }
    };
    markup! {
        <form class="row inline small" action=path>
            {select("from", "From", diff.from)} {select("to", "To", diff.to)}
            <button class="button compact">"Compare"</button>
        </form>
    }
}
