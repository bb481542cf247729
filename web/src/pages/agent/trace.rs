//! What an agent has loaded.

use leptos::prelude::*;
use skillpin_api::{Agent, Load, Page as Paged};
use skillpin_core::byte_size;

use crate::format::number;
use crate::markup::Markup;
use crate::parts::block::{hint, link, moment, section};
use crate::parts::list::{List, record};
use crate::text::revealed;
use crate::{Page, Visit, paths};

pub fn trace(visit: &Visit, agent: &Agent, loads: &Paged<Load>) -> Page {
    let retention = format!(
        "A load is kept for {} days, and only the newest {} are. Its content is never recorded.",
        Load::KEPT_DAYS,
        number(Load::KEPT_PER_AGENT.into()),
    );
    let empty = "Nothing has been loaded. Each skill or file that a client reads appears here.";
    let list = List { path: &paths::of_agent(&agent.id(), "trace"), cursor: "cursor", empty };
    let content = markup! { {hint(&retention)} {list.of(loads, entry)} };
    super::frame(visit, agent, "Trace", section("What it loaded", content))
}

fn entry(load: &Load) -> Markup {
    let path = paths::version(&load.publisher, &load.name, load.version);
    let file = revealed(load.file.as_deref().unwrap_or("the whole package"));
    record(
        markup! { {link(&path, path.trim_start_matches('/'))} <span>{file}</span> },
        markup! { <code class="digest">{load.digest.to_string()}</code> },
        vec![
            markup! { <p class="muted small">{byte_size(load.size)} " · " {moment(&load.at)}</p> },
        ],
    )
}
