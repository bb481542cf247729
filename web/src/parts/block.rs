//! Headings, notices and other blocks of a page.

use leptos::prelude::*;

use super::badge::{Badge, Tone};
use crate::markup::{Markup, each};

pub fn badge(badge: Badge) -> Markup {
    markup! { {badge.view()} }
}

/// A page's heading, with a line that says what the page is for.
pub fn intro(title: &str, lead: &str) -> Markup {
    markup! {
        <header class="stack tight">
            <h1>{title}</h1>
            <p class="lead">{lead}</p>
        </header>
    }
}

pub fn section(title: &str, content: Markup) -> Markup {
    markup! {
        <section class="stack">
            <h2>{title}</h2>
            {content}
        </section>
    }
}

/// Content that most people do not need, behind `label`.
pub fn more(label: &str, content: Markup) -> Markup {
    markup! {
        <details class="more">
            <summary>{label}</summary>
            <div class="stack">{content}</div>
        </details>
    }
}

pub fn notice(tone: Tone, text: &str) -> Markup {
    let role = match tone {
        Tone::Bad => Some("alert"),
        Tone::Good => Some("status"),
        _ => None,
    };
    markup! { <p class=tone.on("notice") role=role>{text}</p> }
}

/// The empty state of a list.
pub fn empty(title: &str, advice: Markup) -> Markup {
    markup! {
        <div class="empty">
            <strong>{title}</strong>
            <p>{advice}</p>
        </div>
    }
}

/// Text to copy. `what` names it for a screen reader. `js/copy.ts` enables the button.
pub fn snippet(what: &str, text: &str) -> Markup {
    markup! {
        <div class="snippet">
            <pre><code>{text}</code></pre>
            <button type="button" class="button compact" disabled>
                <span aria-live="polite">"Copy"</span>
                <span class="visually-hidden">{format!(" {what}")}</span>
            </button>
        </div>
    }
}

pub fn facts(facts: Vec<(&str, Markup)>) -> Markup {
    let facts = each(facts, |(term, value)| markup! { <div><dt>{term}</dt><dd>{value}</dd></div> });
    markup! { <dl class="facts">{facts}</dl> }
}

pub fn text(text: impl AsRef<str>) -> Markup {
    markup! { {text.as_ref()} }
}

pub fn hint(text: &str) -> Markup {
    markup! { <p class="hint">{text}</p> }
}

pub fn strong(text: &str) -> Markup {
    markup! { <strong>{text}</strong> }
}

pub fn link(path: &str, label: &str) -> Markup {
    markup! { <a href=path>{label}</a> }
}

/// The day of an RFC 3339 time.
pub fn date(time: &str) -> Markup {
    markup! { <time datetime=time title=time>{time.get(..10).unwrap_or(time)}</time> }
}

/// An RFC 3339 time in UTC, to the minute.
pub fn moment(time: &str) -> Markup {
    let shown = format!("{} UTC", time.get(..16).unwrap_or(time).replace('T', " "));
    markup! { <time datetime=time>{shown}</time> }
}
