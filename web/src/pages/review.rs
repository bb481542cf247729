//! An upload that waits for review: what it changes, and the decision on it.

use leptos::prelude::*;
use skillpin_api::{Access, PackageFile, Review, ReviewChanges, ReviewStatus, Scope};
use skillpin_core::{SourceLocation, byte_size};

use super::report::{can_run, report};
use super::risks::{place_below, risks};
use super::{diff, provenance};
use crate::format::count;
use crate::markup::Markup;
use crate::parts::badge::{AccessLevel, Badge, Tone};
use crate::parts::block::{
    badge, date, empty, facts, hint, link, moment, notice, section, snippet, text,
};
use crate::parts::form::{Field, Form, hidden};
use crate::parts::layout::{columns, heading, tabbed};
use crate::parts::list::record;
use crate::text::{numbered, revealed};
use crate::{Page, Visit, paths};

/// `changes` is `None` once it is decided. With `is_partial`, they are those of one file.
pub fn review(
    visit: &Visit,
    review: &Review,
    changes: Option<&ReviewChanges>,
    is_partial: bool,
) -> Page {
    let main = match changes {
        Some(changes) => markup! { {consequences(review)} {contents(review, changes, is_partial)} },
        None => outcome(review),
    };
    let decision = changes.map(|_| section("Decision", decision(visit, review)));
    frame(visit, review, columns(main, markup! { {about(review)} {decision} }))
}

/// One file as source, so that a finding can link to its line.
pub fn file(visit: &Visit, review: &Review, file: &PackageFile, text: Option<&str>) -> Page {
    let content = text.map_or_else(
        || empty("This file is not text, or is too large", download(review)),
        numbered,
    );
    let sheet = markup! {
        <section class="sheet">
            <div class="sheet-head">
                <h2>{revealed(&file.path)}</h2>
                <p class="row small">{link(&paths::review(review.id), "Back to the review")}</p>
            </div>
            {content}
        </section>
    };
    frame(visit, review, sheet)
}

/// A review in a list.
pub(super) fn entry(review: &Review) -> Markup {
    record(
        markup! { {link(&paths::review(review.id), &skill(review))} {status(review.status)} },
        markup! { {format!("Review {} · by {} · ", review.id, review.author)} {date(&review.created_at)} },
        Vec::new(),
    )
}

fn skill(review: &Review) -> String {
    format!("@{}/{}", review.publisher, review.name)
}

fn frame(visit: &Visit, review: &Review, content: Markup) -> Page {
    let title = format!("Review of {}", skill(review));
    let all = link(&paths::team(&review.publisher, "reviews"), "All reviews");
    let heading =
        heading(review.name.as_str(), text(&title), markup! { {status(review.status)} {all} });
    Page::new(title, tabbed(visit, heading, None, content))
}

fn status(status: ReviewStatus) -> Markup {
    badge(match status {
        ReviewStatus::Waiting => Badge::new(Tone::Warn, "Waiting"),
        ReviewStatus::Approved => Badge::new(Tone::Good, "Approved"),
        ReviewStatus::Rejected => Badge::new(Tone::Bad, "Rejected"),
        ReviewStatus::Withdrawn => Badge::new(Tone::Plain, "Withdrawn"),
        ReviewStatus::Replaced => Badge::new(Tone::Plain, "Replaced"),
    })
}

/// What approving does besides adding the files.
fn consequences(review: &Review) -> Markup {
    let access = review.access.map(|access| {
        let tone = if access == Access::Private { Tone::Info } else { Tone::Warn };
        let meaning = AccessLevel::of(access).meaning;
        notice(tone, &format!("Approving makes the skill {}. {meaning}", access.id()))
    });
    let description = review.store_description.as_deref().map(|it| match it {
        "" => notice(Tone::Info, "Approving removes the store description."),
        _ => markup! {
            <div class="notice info">
                <strong>"Approving sets the store description"</strong>
                <p class="message" dir="auto">{revealed(it)}</p>
            </div>
        },
    });
    let note = review.note.as_deref().map(|it| markup! {
        <div class="notice info"><strong>"Its author's note"</strong> <p class="message" dir="auto">{revealed(it)}</p></div>
    });
    let credential = review
        .allow_credentials
        .then(|| notice(Tone::Bad, "It holds a credential, which its author let pass."));
    markup! { {credential} {access} {note} {description} }
}

fn contents(review: &Review, changes: &ReviewChanges, is_partial: bool) -> Markup {
    let page = paths::review(review.id);
    let (alone, places) = (
        |file: &str| paths::with_query(&page, &[("path", file)]),
        |place: &SourceLocation| place_below(&page, place),
    );
    let files = count((changes.files.len() - changes.renames.len()) as u64, "file");
    let title = match changes.from {
        _ if is_partial => "One file".into(),
        Some(from) => format!("{files} changed from version {from}"),
        None => format!("{files}, with no version to compare"),
    };
    let compared = markup! {
        {changes.from.map(|_| risks("New in this upload", &page, &changes.risks))}
        {is_partial.then(|| markup! { <p>{link(&page, "Show every file")}</p> })}
        {diff::files(&changes.files, &changes.renames, &alone)}
    };
    markup! {
        {can_run(&changes.report, &places)}
        {section(&title, compared)}
        {report(&changes.report, &places)}
    }
}

fn outcome(review: &Review) -> Markup {
    let who = review.decided_by.as_deref().unwrap_or_default();
    let said = match review.status {
        ReviewStatus::Replaced => format!("Replaced by a later upload of {who}, "),
        status => format!("This upload was {} by {who}, ", status.id()),
    };
    let version = review.version.map(|number| {
        let path = paths::version(&review.publisher, &review.name, number);
        markup! { <p>{link(&path, &format!("It is version {number}."))}</p> }
    });
    let reason = review
        .reason
        .as_deref()
        .map(|it| markup! { <p class="message" dir="auto">{revealed(it)}</p> });
    let said = markup! { <p>{said} {review.decided_at.as_deref().map(moment)} "."</p> };
    section("Outcome", markup! { {said} {reason} {version} })
}

fn download(review: &Review) -> Markup {
    let path = format!("/api/v1/reviews/{}/package.zip", review.id);
    markup! { <a href=path download=format!("{}.zip", review.name)>"Download the package"</a> }
}

fn about(review: &Review) -> Markup {
    let general = facts(vec![
        ("Uploaded by", text(&review.author)),
        ("Uploaded", moment(&review.created_at)),
        ("Size", text(byte_size(review.size))),
    ]);
    let digest = markup! {
        {snippet("the digest", &review.digest.to_string())}
        {(review.status == ReviewStatus::Waiting).then(|| markup! { <p>{download(review)}</p> })}
    };
    let source = (review.status != ReviewStatus::Approved)
        .then(|| section("Provenance", provenance::source(review.source.as_ref())));
    markup! {
        <div class="panel stack loose">
            {section("About", general)}
            {section("Digest", digest)}
            {source}
            {review.origin.as_ref().map(provenance::origin)}
        </div>
    }
}

fn decision(visit: &Visit, review: &Review) -> Markup {
    let form = |verb: &str| Form::new(visit, format!("{}/{verb}", paths::review(review.id)));
    let is_author = visit.viewer.as_ref().is_some_and(|viewer| viewer.name == review.author);
    let decides = visit.has_scope(Scope::Manage);
    let approve = match (review.own, decides) {
        (true, _) => hint("You uploaded this digest, so another person must approve it."),
        (_, false) => hint("To decide on it, sign in with a token that has the manage scope."),
        _ => form("approve")
            .with(hint(
                "It becomes the latest version at once, also for the agents that follow it.",
            ))
            .with(hidden("digest", &review.digest.to_string()))
            .submit("Approve and publish"),
    };
    let decline = if is_author && visit.has_scope(Scope::Publish) {
        let form = form("withdraw").with(hint("Its files are deleted. You can upload them again."));
        Some(form.confirm("Withdraw", "this upload", "Withdraw this upload"))
    } else {
        let reason = Field("reason", "Reason", "Its author and the other reviewers can read this.");
        decides.then(|| {
            form("reject").area(reason, "").confirm("Reject", "this upload", "Reject this upload")
        })
    };
    markup! { {approve} <div>{decline}</div> }
}
