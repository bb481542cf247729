//! The report on a stored version: its findings, and each host's reasons.

use leptos::prelude::*;
use skillpin_core::{Evidence, HostId, HostReport, SourceLocation};

use super::package::Package;
use crate::markup::{Markup, each};
use crate::pages::risks::{capabilities, finding, place_link};
use crate::parts::badge::Badge;
use crate::parts::block::{badge, hint, section, strong};
use crate::parts::list::record;
use crate::text::with_code;

pub(super) fn report(package: &Package) -> Markup {
    let report = &package.contents.report;
    let findings = if report.findings.is_empty() {
        hint("The check found nothing. That is no review: read a skill before you trust it.")
    } else {
        let records = each(&report.findings, |it| finding(it, &|it| place(package, it)));
        markup! { <ul class="records">{records}</ul> }
    };

    let mut hosts = Vec::from_iter(&report.hosts);
    hosts.sort_by_key(|(host, _)| host.prominence());
    let (plain, explained): (Vec<_>, Vec<_>) =
        hosts.into_iter().partition(|(_, host)| host.reasons.is_empty());
    let plain: Vec<_> = plain.iter().map(|(id, _)| id.label()).collect();
    let plain =
        (!plain.is_empty()).then(|| hint(&format!("Loads as written in {}.", plain.join(", "))));
    let explained = (!explained.is_empty()).then(|| {
        markup! { <ul class="records">{each(explained, |(id, it)| host(package, *id, it))}</ul> }
    });
    markup! { {section("Findings", findings)} {section("Hosts", markup! { {plain} {explained} })} }
}

/// What the version can run, unless there is nothing.
pub(super) fn can_run(package: &Package) -> Option<Markup> {
    let records = capabilities(&package.contents.report.capabilities, &|it| place(package, it));
    (!records.is_empty())
        .then(|| section("What it can run", markup! { <ul class="records">{records}</ul> }))
}

fn host(package: &Package, id: HostId, host: &HostReport) -> Markup {
    let evidence = match host.evidence {
        Evidence::Run => "tested against the host",
        Evidence::Source => "from its source",
        Evidence::Docs => "from its documentation",
    };
    let reasons = each(&host.reasons, |reason| {
        markup! { <p>{with_code(&reason.message)} " " {place(package, &reason.place)}</p> }
    });
    record(
        markup! {
            {strong(id.label())} {badge(Badge::verdict(host.verdict))}
            <span class="muted small">{evidence}</span>
        },
        markup! { {reasons} },
        Vec::new(),
    )
}

fn place(package: &Package, place: &SourceLocation) -> Option<Markup> {
    place_link(package.page(place.file.as_deref()?, true)?, place)
}
