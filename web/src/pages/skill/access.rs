//! Who has asked for a skill, and who has been given it.

use skillpin_api::{Access, AccessRequest, Grant, Grantee, ListingDetail, Page as Paged};

use crate::markup::Markup;
use crate::pages::requests::{self, version_options};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, notice, section, strong};
use crate::parts::form::{Field, Form, inline};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

pub fn access(
    visit: &Visit,
    detail: &ListingDetail,
    waiting: &Paged<AccessRequest>,
    grants: &Paged<Grant>,
) -> Page {
    let listing = &detail.listing;
    let [path, decide, grant] =
        ["access", "requests", "grants"].map(|part| paths::within(listing, part));

    let waiting = List { path: &path, cursor: "requests", empty: "No one is waiting." }
        .of(waiting, |request| requests::received(&decide, request, Some(&detail.versions)));
    let empty = format!("No one has a grant. Members of @{} need none.", listing.publisher);
    let grants =
        List { path: &path, cursor: "cursor", empty: &empty }.of(grants, |it| entry(&grant, it));
    let open_notice = (listing.access == Access::Open).then(|| {
        notice(
            Tone::Info,
            "This skill is open, so anyone can read it. Grants count again if you close it.",
        )
    });

    let form = Form::new(visit, &grant)
        .line(Field(
            "to",
            "To",
            "An account, such as ada, or all members of a publisher, such as @acme.",
        ))
        .select(Field("version", "For", ""), version_options(&detail.versions), "")
        .submit("Grant access");
    let main = markup! { {open_notice} {section("Requests", waiting)} {section("Grants", grants)} };
    super::frame(visit, detail, "Access", columns(main, section("New grant", form)))
}

fn entry(actions: &str, grant: &Grant) -> Markup {
    let holder = match &grant.to {
        Grantee::Account(name) => name.clone(),
        Grantee::Publisher(name) => format!("Members of @{name}"),
    };
    let versions = grant.version.map_or("All versions".into(), |it| format!("Only version {it}"));
    let revoke = format!("{actions}/{}/revoke", grant.id);
    record(
        markup! { {strong(&holder)} {badge(Badge::new(Tone::Plain, versions))} },
        markup! { {format!("Granted by {} · ", grant.granted_by)} {date(&grant.created_at)} },
        vec![inline(&revoke, None, "Revoke", &format!("the grant to {}", grant.to))],
    )
}
