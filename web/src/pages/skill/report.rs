//! The report on a stored version: its findings, and each host's reasons.

use leptos::prelude::*;
use skillpin_core::{Evidence, Finding, HostId, HostReport, SourceLocation};

use super::package::Package;
use crate::markup::{Markup, each};
use crate::parts::badge::Badge;
use crate::parts::block::{badge, hint, link, section, strong};
use crate::parts::list::record;
use crate::paths;
use crate::text::{revealed, with_code};

pub(super) fn report(package: &Package) -> Markup {
    let report = &package.contents.report;
    let findings = if report.findings.is_empty() {
        hint("The check found nothing. That is no review: read a skill before you trust it.")
    } else {
        markup! { <ul class="records">{each(&report.findings, |it| finding(package, it))}</ul> }
    };

    let (plain, explained): (Vec<_>, Vec<_>) =
        report.hosts.iter().partition(|(_, host)| host.reasons.is_empty());
    let plain: Vec<_> = plain.iter().map(|(id, _)| id.label()).collect();
    let plain =
        (!plain.is_empty()).then(|| hint(&format!("Loads as written in {}.", plain.join(", "))));
    let explained = (!explained.is_empty()).then(|| {
        markup! { <ul class="records">{each(explained, |(id, it)| host(package, *id, it))}</ul> }
    });
    markup! { {section("Findings", findings)} {section("Hosts", markup! { {plain} {explained} })} }
}

fn finding(package: &Package, finding: &Finding) -> Markup {
    record(
        markup! { <p>{badge(Badge::severity(finding.severity))} " " {with_code(&finding.message)}</p> },
        markup! {
            <p>{with_code(&finding.help)}</p>
            <p class="row">{link(&paths::rule(&finding.rule), &finding.rule)} {place(package, &finding.place)}</p>
        },
        Vec::new(),
    )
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
    let file = place.file.as_deref()?;
    let page = package.page(file, true)?;
    let (path, label) = match place.line {
        Some(line) => (format!("{page}#L{line}"), format!("{file}:{line}")),
        None => (page, file.to_owned()),
    };
    Some(markup! { <a href=path>{revealed(&label)}</a> })
}
