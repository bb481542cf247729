//! An audit log, of a publisher or of an account.

use leptos::prelude::*;
use skillpin_api::{AuditEvent, Page as Paged};

use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, moment};
use crate::parts::list::{List, record};
use crate::text::revealed;

pub fn log(path: &str, events: &Paged<AuditEvent>) -> Markup {
    List { path, cursor: "cursor", empty: "Nothing has happened yet." }.of(events, |event| {
        record(
            markup! {
                {badge(Badge::new(Tone::Plain, &event.action))}
                <strong dir="auto">{revealed(&event.subject)}</strong>
            },
            markup! { <p dir="auto">{revealed(&event.detail)}</p> },
            vec![markup! {
                <p class="muted small">{format!("{} · ", event.actor)} {moment(&event.at)}</p>
            }],
        )
    })
}
