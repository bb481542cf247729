//! `skillpin search`.

use std::cell::OnceCell;

use anyhow::Result;
use skillpin_api::{Listing, ListingPage, ListingQuery, Shelf, Sort};
use skillpin_core::HostId;

use crate::client::{Call, publisher_name};
use crate::commands::args::{Remote, api_words, host_ids};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, FAINT, STRONG, one_line};

pub const EXAMPLES: &str = "  \
  skillpin search release notes           The best matches first
  skillpin search --host ziggs            Skills that Ziggs loads
  skillpin search --shared                Skills that you have been granted";

/// Search a registry's catalog
#[derive(clap::Args)]
pub struct Args {
    /// What to look for in names and descriptions
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Only this publisher's skills
    #[arg(long, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    /// Only skills with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only skills that this host loads undamaged
    #[arg(long, value_name = "ID", value_parser = host_ids())]
    host: Option<HostId>,
    /// Only skills that run nothing, and hold only SKILL.md and references/*.md
    #[arg(long)]
    instructions_only: bool,
    /// Only the skills of your publishers
    #[arg(long, conflicts_with = "shared")]
    mine: bool,
    /// Only the skills that you have a grant for
    #[arg(long)]
    shared: bool,
    /// The order [default: relevance, or newest if no words are given]
    #[arg(long, value_parser = api_words::<Sort>(["relevance", "newest", "use", "name"]))]
    sort: Option<Sort>,
    /// The maximum number of results
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let query = ListingQuery {
        q: (!args.words.is_empty()).then(|| args.words.join(" ")),
        publisher: args.publisher,
        tag: args.tag,
        host: args.host,
        instructions_only: args.instructions_only,
        shelf: args.mine.then_some(Shelf::Mine).or(args.shared.then_some(Shelf::Shared)),
        sort: args.sort,
        ..ListingQuery::default()
    };
    let call = Call::api(&["skills"]).query(&query);
    let summary = OnceCell::new();
    let open = |page: ListingPage| {
        summary.get_or_init(|| page.search.unwrap_or_default());
        (page.skills, page.next_cursor)
    };
    let mut found = args.remote.client()?.pages(&call, args.limit.saturating_add(1), open)?;
    let more = found.len() > args.limit;
    found.truncate(args.limit);
    args.remote.output.print_skills(&found, text)?;
    for remark in summary.get().iter().flat_map(|it| it.remarks()) {
        terminal::tell(&format!("{}\n", one_line(&remark)));
    }
    if more {
        terminal::tell("There are more: raise --limit.\n");
    } else if found.is_empty() {
        terminal::tell("No skill matches.\n");
    }
    Ok(ExitStatus::Success)
}

fn text(listing: &Listing) -> String {
    let Listing { publisher, name, access, version, description, .. } = listing;
    format!(
        "{STRONG}@{}/{name}{STRONG:#} {FAINT}version {}, {}{FAINT:#}\n  {}\n",
        one_line(publisher),
        version.number,
        access.id(),
        one_line(description)
    )
}
