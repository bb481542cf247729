//! An account's identities at providers.

use leptos::prelude::*;
use skillpin_api::{Identity, IdentityProvider, Viewer};

use crate::markup::{Markup, each};
use crate::pages::sign_in::button;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, moment, section};
use crate::parts::list::record;
use crate::paths;
use crate::text::revealed;

/// The viewer's own, with a button for each provider that is not linked.
pub fn identities(
    viewer: &Viewer,
    providers: &[IdentityProvider],
    identities: &[Identity],
) -> Option<Markup> {
    if viewer.operator || (providers.is_empty() && identities.is_empty()) {
        return None;
    }
    let unlinked =
        providers.iter().filter(|it| identities.iter().all(|had| had.issuer != it.issuer));
    let list = if identities.is_empty() {
        hint("Link an identity, and you can sign in without a token.")
    } else {
        markup! { <ul class="records">{each(identities, entry)}</ul> }
    };
    let buttons = each(unlinked, |provider| button(provider, "Link", paths::TOKENS));
    Some(section("Identities", markup! { {list} {buttons} }))
}

fn entry(identity: &Identity) -> Markup {
    let confirmed =
        identity.confirmed_at.as_deref().map(|at| markup! { " · confirmed " {moment(at)} });
    record(
        name(identity),
        markup! { "Linked " {date(&identity.created_at)} {confirmed} },
        Vec::new(),
    )
}

pub(super) fn name(Identity { label, issuer, confirmed_at, .. }: &Identity) -> Markup {
    let site = issuer.split_once("://").map_or(issuer.as_str(), |(_, site)| site);
    let lapsed = confirmed_at.is_none().then(|| badge(Badge::new(Tone::Warn, "Lapsed")));
    markup! { <span><bdi>{revealed(label)}</bdi> {format!(" at {site} ")} {lapsed}</span> }
}
