//! Where a version or an upload is from. Only an address that CI has proved is a link, since the
//! registry has not checked where the others lead.

use leptos::prelude::*;
use skillpin_api::{Provenance, VersionOrigin, VersionSource};

use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, facts, hint, link, moment, notice, section, text};
use crate::text::revealed;

pub fn provenance(provenance: &Provenance) -> Markup {
    let Provenance { account, approved_by, approved_at, .. } = provenance;
    let mut people = vec![("Published by", text(account))];
    people.extend(approved_by.as_ref().map(|it| ("Approved by", text(it))));
    people.extend(approved_at.as_ref().map(|it| ("Approved", moment(it))));
    section("Provenance", markup! { {facts(people)} {source(provenance.source.as_ref())} })
}

pub fn source(source: Option<&VersionSource>) -> Markup {
    let Some(source) = source else { return hint("No checkout or CI job is recorded for it.") };
    let (mark, meaning) = match source.proved {
        true => (
            Badge::new(Tone::Good, "Proved by CI"),
            "The CI system signed the repository, the commit and the workflow. The folder is as the job states it.",
        ),
        false => (
            Badge::new(Tone::Plain, "Not proved"),
            "As the client states it. The registry has not checked this.",
        ),
    };
    let place = lines([
        ("Repository", source.repository.as_ref()),
        ("Branch or tag", source.git_ref.as_ref()),
        ("Folder", source.path.as_ref()),
        ("Commit", source.commit.as_ref()),
        ("Workflow", source.workflow.as_ref()),
    ]);
    let run = source.run_url.as_deref().filter(|url| url.starts_with("https://"));
    markup! {
        <p>{badge(mark)}</p>
        {place}
        {source.modified.then(|| notice(Tone::Warn, "Its files differ from those of that commit."))}
        {run.map(|url| markup! { <p>{link(url, "The CI run")}</p> })}
        {hint(meaning)}
    }
}

/// The repository that a version mirrors.
pub fn origin(origin: &VersionOrigin) -> Markup {
    let place = lines([
        ("Repository", Some(&origin.repository)),
        ("Branch or tag", origin.reference.as_ref()),
        ("Folder", Some(&origin.path)),
        ("Commit", Some(&origin.commit)),
    ]);
    let caveat = hint("As its publisher states it. The registry has not checked this.");
    section("Origin", markup! { {place} {caveat} })
}

fn lines<const N: usize>(parts: [(&str, Option<&String>); N]) -> Vec<Markup> {
    let given = parts.into_iter().filter_map(|(term, value)| Some((term, value?)));
    each(given.filter(|(_, value)| !value.is_empty()), |(term, value)| {
        markup! { <p><span class="muted small">{term}</span><br /><code>{revealed(value)}</code></p> }
    })
}
