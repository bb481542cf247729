//! What a version can run and what the review found, with places. Only for those who may read it.

use leptos::prelude::*;
use skillpin_core::{Capability, Finding, Risks, SourceLocation};

use crate::markup::{Markup, each};
use crate::parts::badge::Badge;
use crate::parts::block::{badge, hint, link, more, strong};
use crate::parts::list::record;
use crate::paths;
use crate::text::{revealed, with_code};

/// How many of one kind are shown if they need the model's choice. The others are collapsed.
const SHOWN: usize = 6;

/// Links a place to its file.
pub type Places<'a> = &'a dyn Fn(&SourceLocation) -> Option<Markup>;

/// `page` is the viewer's page for the file of `place`.
pub fn place_link(page: String, place: &SourceLocation) -> Option<Markup> {
    let file = place.file.as_deref()?;
    let (path, label) = match place.line {
        Some(line) => (format!("{page}#L{line}"), format!("{file}:{line}")),
        None => (page, file.to_owned()),
    };
    Some(markup! { <a href=path>{revealed(&label)}</a> })
}

/// Links a place to its file in the viewer that is below `page`.
pub fn place_below(page: &str, place: &SourceLocation) -> Option<Markup> {
    let query = [("path", place.file.as_deref()?), ("source", "true")];
    place_link(paths::with_query(&format!("{page}/files"), &query), place)
}

/// `risks` under `title`. `version` is the path of the page of the version that has them.
pub fn risks(title: &str, version: &str, risks: &Risks) -> Markup {
    let places = |place: &SourceLocation| place_below(version, place);
    let content = if risks.is_empty() {
        hint("The check found no capability or review finding to show. Read it all the same.")
    } else {
        markup! {
            <ul class="records">
                {each(&risks.findings, |it| finding(it, &places))}
                {capabilities(&risks.capabilities, &places)}
            </ul>
        }
    };
    markup! { <section class="stack tight"><h3>{title}</h3> {content}</section> }
}

/// One record for each kind.
pub fn capabilities(all: &[Capability], places: Places) -> Vec<Markup> {
    let line = |it: &Capability| {
        let is_whole_file = it.place.line.is_none() && it.place.file.as_ref() == Some(&it.detail);
        let detail = (!is_whole_file).then(|| markup! { <code>{revealed(&it.detail)}</code> " " });
        markup! { <p class="capability">{detail} {places(&it.place)}</p> }
    };
    each(all.chunk_by(|a, b| (a.kind, a.automatic) == (b.kind, b.automatic)), |alike| {
        let Capability { kind, automatic, .. } = alike[0];
        let shown = if automatic || alike.len() <= SHOWN + 1 { alike.len() } else { SHOWN };
        let (shown, rest) = alike.split_at(shown);
        let rest = (!rest.is_empty()).then(|| {
            more(&format!("{} more", rest.len()), markup! { <div>{each(rest, line)}</div> })
        });
        record(
            markup! { {strong(kind.title())} {badge(Badge::when(automatic))} },
            markup! { {each(shown, line)} {rest} },
            Vec::new(),
        )
    })
}

pub fn finding(finding: &Finding, places: Places) -> Markup {
    record(
        markup! { <p>{badge(Badge::severity(finding.severity))} " " {with_code(&finding.message)}</p> },
        markup! {
            <p>{with_code(&finding.help)}</p>
            <p class="row">{link(&paths::rule(&finding.rule), &finding.rule)} {places(&finding.place)}</p>
        },
        Vec::new(),
    )
}
