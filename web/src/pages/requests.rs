//! Access requests, as shown to the requester and to the publisher.

use leptos::prelude::*;
use skillpin_api::{AccessRequest, RequestStatus, Version};

use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, link, strong};
use crate::parts::form::{Options, inline, inline_select};
use crate::parts::list::record;
use crate::paths;
use crate::text::revealed;

pub fn sent(request: &AccessRequest) -> Markup {
    record(markup! { {skill(request)} {status(request.status)} }, details(request), Vec::new())
}

/// The decision is posted under `page`. With `versions`, the grant can be limited to one.
pub fn received(page: &str, request: &AccessRequest, versions: Option<&[Version]>) -> Markup {
    let subject = format!("the request of {} for {}", request.account, request.name);
    let limit = versions.map(|all| inline_select("version", "Versions", version_options(all), ""));
    let actions = if request.status == RequestStatus::Pending {
        let action = |decision: &str| format!("{page}/{}/{decision}", request.id);
        vec![
            inline(&action("grant"), limit, "Grant", &subject),
            inline(&action("decline"), None, "Decline", &subject),
        ]
    } else {
        vec![status(request.status)]
    };
    let title = markup! { <span>{strong(&request.account)} " asks for " {skill(request)}</span> };
    record(title, details(request), actions)
}

/// The choices of a grant's scope: all versions, or one.
pub fn version_options(versions: &[Version]) -> Options {
    let one = |version: &Version| {
        (version.number.to_string(), format!("Only version {}", version.number))
    };
    [(String::new(), "All versions".to_owned())]
        .into_iter()
        .chain(versions.iter().map(one))
        .collect()
}

fn skill(request: &AccessRequest) -> Markup {
    let label = format!("@{}/{}", request.publisher, request.name);
    link(&paths::skill(&request.publisher, &request.name), &label)
}

fn details(request: &AccessRequest) -> Markup {
    let message = (!request.message.is_empty())
        .then(|| markup! { <p class="message" dir="auto">{revealed(&request.message)}</p> });
    markup! { {message} {date(&request.created_at)} }
}

fn status(status: RequestStatus) -> Markup {
    badge(match status {
        RequestStatus::Pending => Badge::new(Tone::Warn, "Waiting"),
        RequestStatus::Granted => Badge::new(Tone::Good, "Granted"),
        RequestStatus::Declined => Badge::new(Tone::Plain, "Declined"),
        RequestStatus::Revoked => Badge::new(Tone::Plain, "Revoked"),
    })
}
