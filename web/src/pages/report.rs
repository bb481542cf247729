//! The report on a stored package: its findings, and each host's reasons.

use leptos::prelude::*;
use skillpin_core::{Evidence, HostId, HostReport, SkillReport, SourceLocation};

use crate::markup::{Markup, each};
use crate::pages::risks::{Places, capabilities, finding};
use crate::parts::badge::Badge;
use crate::parts::block::{badge, hint, section, strong};
use crate::parts::list::record;
use crate::text::with_code;

pub fn report(report: &SkillReport, places: Places) -> Markup {
    let findings = if report.findings.is_empty() {
        hint("The check found nothing. That is no review: read a skill before you trust it.")
    } else {
        let records = each(&report.findings, |it| finding(it, places));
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
        markup! { <ul class="records">{each(explained, |(id, it)| host(*id, it, places))}</ul> }
    });
    markup! { {section("Findings", findings)} {section("Hosts", markup! { {plain} {explained} })} }
}

/// What the version can run, unless there is nothing.
pub fn can_run(report: &SkillReport, places: Places) -> Option<Markup> {
    let records = capabilities(&report.capabilities, places);
    (!records.is_empty())
        .then(|| section("What it can run", markup! { <ul class="records">{records}</ul> }))
}

fn host(id: HostId, host: &HostReport, places: Places) -> Markup {
    let evidence = match host.evidence {
        Evidence::Run => "tested against the host",
        Evidence::Source => "from its source",
        Evidence::Docs => "from its documentation",
    };
    let reasons = each(&host.reasons, |reason| {
        let SourceLocation { file, line, .. } = &reason.place;
        let is_named = |file: &String| reason.message.contains(&format!("`{file}`"));
        let adds_to_it = line.is_some() || !file.as_ref().is_some_and(is_named);
        markup! { <p>{with_code(&reason.message)} " " {adds_to_it.then(|| places(&reason.place))}</p> }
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
