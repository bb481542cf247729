//! The form for requesting access to a skill.

use leptos::prelude::*;
use skillpin_api::{AccessRequest, ListingDetail, RequestStatus};

use crate::markup::Markup;
use crate::parts::badge::Tone;
use crate::parts::block::{date, link, notice, section};
use crate::parts::form::{Field, Form};
use crate::{Visit, paths};

pub fn ask(visit: &Visit, detail: &ListingDetail, asked: Option<&AccessRequest>) -> Markup {
    let listing = &detail.listing;
    let about = format!("@{} decides who may read and install this skill.", listing.publisher);
    let step = match (&visit.viewer, asked.map(|request| (request.status, request))) {
        (None, _) => markup! {
            <p><a class="button primary" href=visit.sign_in()>"Sign in to request access"</a></p>
        },
        (_, Some((RequestStatus::Pending, request))) => markup! {
            <p class="notice info">
                <span>"Your request of " {date(&request.created_at)} " is waiting for a decision."</span>
            </p>
        },
        (_, status) => {
            let history = match status {
                Some((RequestStatus::Declined, _)) => Some("Your last request was declined."),
                Some((RequestStatus::Revoked, _)) => Some("Your access was revoked."),
                _ => None,
            };
            let message = Field("message", "Message", "Who you are, and what you want it for.");
            let form = Form::new(visit, paths::within(listing, "request")).area(message, "");
            markup! { {history.map(|text| notice(Tone::Warn, text))} {form.submit("Request access")} }
        }
    };
    section("Access", markup! { <p class="muted">{about}</p> {other_version(detail)} {step} })
}

fn other_version(detail: &ListingDetail) -> Option<Markup> {
    let number = *detail.readable_versions.iter().max()?;
    let path = paths::version(&detail.listing.publisher, &detail.listing.name, number);
    let version = link(&path, &format!("version {number}"));
    Some(markup! { <p class="notice good"><span>"You have access to " {version} "."</span></p> })
}
