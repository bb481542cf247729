//! Who has fetched a skill, and whom a withdrawal would affect.

use leptos::prelude::*;
use skillpin_api::{
    AgentUsage, Fetch, FetchQuery, FetchSummary, FetcherKind, Grant, ListingDetail, Page as Paged,
    Scope,
};

use super::{frame, may};
use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, hint, link, moment, section, strong, text};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

/// How many fetchers a form names. Its link leads to the rest.
const NAMED: usize = 5;

/// Who depends on a skill.
pub struct Usage {
    pub agents: AgentUsage,
    pub fetches: FetchSummary,
    /// The newest fetchers, if the viewer may see their names.
    pub recent: Vec<Fetch>,
    /// The newest grants, on the same condition.
    pub grants: Vec<Grant>,
}

impl Usage {
    /// What comes first in a form that withdraws `version`, or all versions.
    pub(super) fn affected(
        &self,
        visit: &Visit,
        detail: &ListingDetail,
        version: Option<u32>,
    ) -> Markup {
        let (counts, agents) = (self.fetches.of(version), self.agents.loading(version));
        let is_named = |it: &&Fetch| {
            it.kind != FetcherKind::Anonymous && version.is_none_or(|number| number == it.version)
        };
        let mut names: Vec<_> = self.recent.iter().filter(is_named).map(Fetch::who).collect();
        names.sort_unstable();
        names.dedup();
        names.truncate(NAMED);
        let names = (!names.is_empty()).then(|| format!(" Among them: {}.", names.join(", ")));
        let is_fetched = counts.last_at.is_some();
        let all = (is_fetched && may(visit, detail, Scope::Manage))
            .then(|| markup! { " " {link(&path(detail, version), "See who and when")} });
        let loading =
            (agents > 0).then(|| format!("It affects {}.", count(agents.into(), "agent")));
        let tone = if is_fetched || agents > 0 { Tone::Warn } else { Tone::Info };
        markup! {
            <div class=tone.on("notice")>
                <p>{counts.sentence()} {names} {all}</p>
                {loading.map(|sentence| markup! { <p>{sentence}</p> })}
                <p class="small">{Fetch::CAVEAT}</p>
            </div>
        }
    }
}

fn path(detail: &ListingDetail, version: Option<u32>) -> String {
    let query = FetchQuery { version, ..FetchQuery::default() };
    paths::with_query(&paths::within(&detail.listing, "fetches"), &query)
}

pub fn fetches(
    visit: &Visit,
    detail: &ListingDetail,
    version: Option<u32>,
    summary: &FetchSummary,
    list: &Paged<Fetch>,
) -> Page {
    let empty = "Each account, agent and CI identity that fetches it will appear here.";
    let list = List { path: &path(detail, version), cursor: "cursor", empty }.of(list, entry);
    let title = version.map_or("Who has it".into(), |number| format!("Who has version {number}"));
    let main = markup! { <p>{summary.of(version).sentence()}</p> {hint(Fetch::CAVEAT)} {list} };
    let choices = [None].into_iter().chain(summary.versions.iter().map(|it| Some(it.version)));
    let choices = each(choices, |choice| {
        let label = choice.map_or("All versions".into(), |number| format!("Version {number}"));
        let title =
            if choice == version { strong(&label) } else { link(&path(detail, choice), &label) };
        record(title, text(summary.of(choice).sentence()), Vec::new())
    });
    let side = section("Versions", markup! { <ul class="records">{choices}</ul> });
    frame(visit, detail, "Fetches", columns(section(&title, main), side))
}

fn entry(fetch: &Fetch) -> Markup {
    let when = match fetch.count {
        1 => markup! { "Once, " {moment(&fetch.last_at)} },
        many => markup! {
            {count(many, "time")} ", from " {moment(&fetch.first_at)} " to " {moment(&fetch.last_at)}
        },
    };
    let version = badge(Badge::new(Tone::Plain, format!("Version {}", fetch.version)));
    record(markup! { {strong(&fetch.who())} {version} }, when, Vec::new())
}
