//! The files that differ between two versions, line by line.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use skillpin_api::{
    Change, Diff, DiffLine, DiffQuery, FileDiff, Hunk, LineKind, Omitted, Piece, PieceKind, Rename,
};
use skillpin_core::byte_size;

use crate::markup::{Markup, each};
use crate::pages::risks::risks;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, empty, link, text};
use crate::paths;
use crate::text::{revealed, spelt};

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
            {files(&diff.files, &diff.renames, &alone)}
        },
    }
}

/// Each file, and each rename once. `alone` gives the page that compares only one file.
pub fn files(
    files: &[FileDiff],
    renames: &[Rename],
    alone: &dyn Fn(&str) -> String,
) -> Vec<Markup> {
    let old_sizes: HashMap<_, _> = files.iter().map(|it| (&it.path, it.old_size)).collect();
    let old_names: HashSet<_> = renames.iter().map(|it| &it.from).collect();
    let renames: HashMap<_, _> = renames.iter().map(|it| (&it.to, it)).collect();
    each(files.iter().filter(|it| !old_names.contains(&it.path)), |it| {
        let Some(rename) = renames.get(&it.path) else { return file(it, alone) };
        renamed(rename, [old_sizes.get(&rename.from).copied().flatten(), it.new_size])
    })
}

fn file(file: &FileDiff, alone: &dyn Fn(&str) -> String) -> Markup {
    let change = match file.change {
        Change::Added => Badge::new(Tone::Good, "Added"),
        Change::Removed => Badge::new(Tone::Bad, "Removed"),
        Change::Modified => Badge::new(Tone::Warn, "Changed"),
    };
    let content = match file.omitted {
        None if file.hunks.is_empty() => remark(text("This file is empty.")),
        None => markup! { {each(&file.hunks, hunk)} },
        Some(Omitted::Binary) => remark(text("This file is not text.")),
        Some(Omitted::TooLarge) => {
            remark(text("This file is too large to compare here. Download both versions."))
        }
        Some(Omitted::NoRoom) => remark(link(&alone(&file.path), "Show the changes of this file")),
    };
    sheet(revealed(&file.path), &[file.old_size, file.new_size], change, content)
}

fn renamed(rename: &Rename, sizes: [Option<u64>; 2]) -> Markup {
    let title = markup! { {revealed(&rename.from)} " → " {revealed(&rename.to)} };
    if rename.hunks.is_empty() {
        let same = remark(text("Its content is the same."));
        return sheet(title, &sizes[1..], Badge::new(Tone::Info, "Renamed"), same);
    }
    let change = Badge::new(Tone::Warn, "Renamed and changed");
    sheet(title, &sizes, change, markup! { {each(&rename.hunks, hunk)} })
}

fn remark(remark: Markup) -> Markup {
    markup! { <p class="sheet-note hint">{remark}</p> }
}

fn sheet(title: Markup, sizes: &[Option<u64>], change: Badge, content: Markup) -> Markup {
    let sizes: Vec<_> = sizes.iter().copied().flatten().map(byte_size).collect();
    markup! {
        <section class="sheet">
            <div class="sheet-head">
                <h3>{title}</h3>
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
    let ending = match line.split_ending().1 {
        "\r\n" => Some("CRLF"),
        "" => Some("no line end"),
        _ => None,
    };
    let ending = ending.filter(|_| line.kind != LineKind::Same);
    let text =
        markup! { {each(line.pieces(), piece)} {ending.map(|it| markup! { <small>{it}</small> })} };
    let (class, text) = match line.kind {
        LineKind::Same => (None, markup! { <code>{text}</code> }),
        LineKind::Added => (Some("good"), markup! { <ins>{text}</ins> }),
        LineKind::Removed => (Some("bad"), markup! { <del>{text}</del> }),
    };
    markup! { <div class=class><span>{line.old}</span><span>{line.new}</span>{text}</div> }
}

fn piece(Piece { text, kind }: Piece) -> Markup {
    match kind {
        PieceKind::Plain => Markup::new(html_escape::encode_text(text).into_owned()),
        PieceKind::Changed => markup! { <b>{text}</b> },
        PieceKind::Space => {
            let (class, title) =
                if text.contains('\t') { ("tab", "Tab") } else { ("space", "Space") };
            markup! { <b class=class title=title>{text}</b> }
        }
        PieceKind::Hidden => spelt(text),
    }
}
