//! Which hosts load a skill. The listing has each verdict, and never its reasons.

use leptos::prelude::*;
use skillpin_api::ListingDetail;
use skillpin_core::{HostId, Verdict};

use super::overview_path;
use crate::markup::{Markup, each};
use crate::parts::badge::Badge;
use crate::parts::block::{hint, section};
use crate::parts::card::loads;
use crate::parts::icon::Icon;

pub fn hosts(detail: &ListingDetail, chosen: Option<HostId>) -> Markup {
    let mut hosts: Vec<(&HostId, &Verdict)> = detail.listing.version.hosts.iter().collect();
    hosts.sort_by_key(|(host, verdict)| (!loads(**verdict), host.prominence()));
    let summary = format!(
        "It loads in {} of {} hosts. Pick one for its install steps.",
        hosts.iter().filter(|(_, verdict)| loads(**verdict)).count(),
        hosts.len()
    );
    let page = overview_path(detail);
    let tiles = each(hosts, |(host, verdict)| {
        let Badge { tone, icon, text } = Badge::verdict(*verdict);
        let current = (chosen == Some(*host)).then_some("true");
        markup! {
            <li>
                <a class=tone.on("host") href=format!("{page}?host={host}#install") aria-current=current>
                    {icon.map(Icon::view)} {host.label()} " " <small>{text}</small>
                </a>
            </li>
        }
    });
    section("Hosts", markup! { {hint(&summary)} <ul class="hosts">{tiles}</ul> })
}
