//! Who has asked for a skill, and who has been given it.

use skillpin_api::{Access, AccessRequest, Grant, ListingDetail, Page as Paged, SetGrant};

use crate::pages::grants::{GRANTEE, of_sets, of_skill};
use crate::pages::requests::{self, version_options};
use crate::parts::badge::Tone;
use crate::parts::block::{hint, notice, section};
use crate::parts::form::{Field, Form};
use crate::parts::layout::columns;
use crate::parts::list::List;
use crate::{Page, Visit, paths};

pub fn access(
    visit: &Visit,
    detail: &ListingDetail,
    waiting: &Paged<AccessRequest>,
    grants: &Paged<Grant>,
    wider: &Paged<SetGrant>,
) -> Page {
    let listing = &detail.listing;
    let [path, decide, grant] =
        ["access", "requests", "grants"].map(|part| paths::within(listing, part));

    let waiting = List { path: &path, cursor: "requests", empty: "No one is waiting." }
        .of(waiting, |request| requests::received(&decide, request, Some(&detail.versions)));
    let alone = if wider.items.is_empty() { "" } else { " for this skill alone" };
    let empty = format!("No one has a grant{alone}. Members of @{} need none.", listing.publisher);
    let grants =
        List { path: &path, cursor: "cursor", empty: &empty }.of(grants, |it| of_skill(&grant, it));
    let wider = (!wider.items.is_empty()).then(|| {
        let about = hint("These cover this skill among others. Revoking one ends it for them all.");
        let list = of_sets(&List { path: &path, cursor: "wider", empty: "" }, wider);
        section("Grants for a set or the publisher", markup! { {about} {list} })
    });
    let open_notice = (listing.access == Access::Open).then(|| {
        notice(
            Tone::Info,
            "This skill is open, so anyone can read it. Grants count again if you close it.",
        )
    });

    let form = Form::new(visit, &grant)
        .line(GRANTEE)
        .select(Field("version", "For", ""), version_options(&detail.versions), "")
        .submit("Grant access");
    let main = markup! { {open_notice} {section("Requests", waiting)} {section("Grants", grants)} {wider} };
    super::frame(visit, detail, "Access", columns(main, section("New grant", form)))
}
