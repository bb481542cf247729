//! The files that differ between two versions, line by line.

use leptos::prelude::*;
use skillpin_api::{Change, Diff, DiffLine, DiffQuery, FileDiff, Hunk, LineKind, Omitted};
use skillpin_core::byte_size;

use crate::markup::{Markup, each};
use crate::pages::risks::risks;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, empty, link, text};
use crate::paths;
use crate::text::revealed;

/// Renders `diff`. `skill` is the path of the skill's page.
pub fn changes(skill: &str, diff: &Diff) -> Markup {
    let (path, title) = (&format!("{skill}/diff"), format!("New in version {}", diff.to));
    let alone = |file: &str| {
        paths::with_query(
            path,
            &DiffQuery { from: diff.from, to: diff.to, path: Some(file.into()) },
        )
    };
    match diff.files.len() {
        0 => empty("No difference", text("These two versions hold the same bytes.")),
        _ => markup! {
            {risks(&title, &format!("{skill}@{}", diff.to), &diff.risks)}
            {each(&diff.files, |it| file(it, &alone))}
        },
    }
}

/// `alone` gives the page that compares only one file.
pub fn file(file: &FileDiff, alone: &dyn Fn(&str) -> String) -> Markup {
    let change = match file.change {
        Change::Added => Badge::new(Tone::Good, "Added"),
        Change::Removed => Badge::new(Tone::Bad, "Removed"),
        Change::Modified => Badge::new(Tone::Warn, "Changed"),
    };
    let sizes: Vec<_> =
        [file.old_size, file.new_size].into_iter().flatten().map(byte_size).collect();
    let remark = |remark: Markup| markup! { <p class="sheet-note hint">{remark}</p> };
    let content = match file.omitted {
        None if file.hunks.is_empty() => remark(text("This file is empty.")),
        None => markup! { {each(&file.hunks, hunk)} },
        Some(Omitted::Binary) => remark(text("This file is not text.")),
        Some(Omitted::TooLarge) => {
            remark(text("This file is too large to compare here. Download both versions."))
        }
        Some(Omitted::NoRoom) => remark(link(&alone(&file.path), "Show the changes of this file")),
    };
    markup! {
        <section class="sheet">
            <div class="sheet-head">
                <h3>{revealed(&file.path)}</h3>
                <p class="row muted small">{sizes.join(" → ")} {badge(change)}</p>
            </div>
            {content}
        </section>
    }
}

fn hunk(hunk: &Hunk) -> Markup {
    markup! { <div class="lines hunk">{each(&hunk.lines, line)}</div> }
}

fn line(line: &DiffLine) -> Markup {
    // Only the line ending may have changed, so a changed line is labelled if it does not end in
    // LF.
    let (text, ending) = match (line.text.strip_suffix("\r\n"), line.text.strip_suffix('\n')) {
        (Some(text), _) => (text, Some("CRLF")),
        (None, Some(text)) => (text, None),
        (None, None) => (line.text.as_str(), Some("no line end")),
    };
    let ending = ending.filter(|_| line.kind != LineKind::Same);
    let text = markup! { {revealed(text)} {ending.map(|it| markup! { <small>{it}</small> })} };
    let (class, text) = match line.kind {
        LineKind::Same => (None, markup! { <code>{text}</code> }),
        LineKind::Added => (Some("good"), markup! { <ins>{text}</ins> }),
        LineKind::Removed => (Some("bad"), markup! { <del>{text}</del> }),
    };
    markup! { <div class=class><span>{line.old}</span><span>{line.new}</span>{text}</div> }
}
