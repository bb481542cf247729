//! What a skill can run. The listing has the kinds, and never a command, a path or an address.

use leptos::prelude::*;
use skillpin_api::ListingDetail;

use crate::markup::{Markup, each};
use crate::parts::badge::Badge;
use crate::parts::block::{badge, hint, link, section};
use crate::paths;

pub fn capabilities(detail: &ListingDetail) -> Markup {
    let version = &detail.listing.version;
    let content = match version.capabilities.as_deref() {
        None => hint("This is not known yet. The registry has still to read this version again."),
        Some([]) => {
            hint("It declares nothing. Instructions can still ask a model to run commands.")
        }
        Some(listed) => {
            let kinds = each(listed, |it| {
                markup! { <li class="row apart">{it.kind.title()} {badge(Badge::when(it.automatic))}</li> }
            });
            let details = match detail.readable {
                true => link(&paths::files(&detail.listing), "See each one, with its place"),
                false => markup! { "Those who may download it see each one, with its place." },
            };
            markup! { <ul class="records">{kinds}</ul> <p class="hint">{details}</p> }
        }
    };
    section("What it can run", content)
}

/// A notice if the registry's settings withhold this version.
pub fn withheld(detail: &ListingDetail) -> Option<Markup> {
    detail.listing.version.withheld.then(|| {
        markup! {
            <div class="notice bad">
                <strong>"This version is withheld. It cannot be installed, and no agent loads it."</strong>
                <p>
                    "It has a capability that " {link(paths::VALIDATE, "this store forbids")}
                    ". Its publisher can still read its files, and publish a version without that."
                </p>
            </div>
        }
    })
}
