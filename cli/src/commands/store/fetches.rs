//! Who has fetched a skill, for `info --fetches`, `yank` and `delete`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::{Fetch, FetchCounts, FetchQuery, FetchSummary};

use crate::client::{Call, Client, Reference, Refused};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, table, visible};

/// How many fetchers are listed before a withdrawal.
const LISTED: usize = 20;

/// Prints every fetcher of the version that `skill` names, or else of all versions.
pub fn show(remote: &Remote, client: &Client, skill: &Reference) -> Result<ExitStatus> {
    let version = skill.version.map(|_| client.number_of(skill)).transpose()?;
    let items = list(client, skill, version, usize::MAX)?;
    let counts = counts(client, skill, version)?;
    let result = json!({ "counts": counts, "items": items });
    remote.output.print(&result, |_| text(&counts, &items) + Fetch::CAVEAT + "\n")?;
    Ok(ExitStatus::Success)
}

/// Says who has what is about to be withdrawn. A failure only warns, since a block may be urgent.
pub fn tell(client: &Client, skill: &Reference, version: Option<u32>) -> Option<FetchCounts> {
    let report = counts(client, skill, version).and_then(|counts| {
        match list(client, skill, version, LISTED + 1) {
            // Names need the `manage` scope, and a yank does not.
            Err(error) if Refused::status_of(&error) == Some(403) => Ok((counts, Vec::new())),
            items => Ok((counts, items?)),
        }
    });
    let (counts, mut items) = report
        .inspect_err(|error| match Refused::status_of(error) {
            // The withdrawal is about to fail for the same reason.
            Some(401 | 403 | 404) => {}
            _ => terminal::warn(format!("cannot tell who has fetched it: {error:#}")),
        })
        .ok()?;
    let more = if items.len() > LISTED {
        format!("`skillpin info {skill} --fetches` lists the rest.\n")
    } else {
        String::new()
    };
    items.truncate(LISTED);
    terminal::tell(&format!("{}{more}{}\n", text(&counts, &items), Fetch::CAVEAT));
    Some(counts)
}

fn counts(client: &Client, skill: &Reference, version: Option<u32>) -> Result<FetchCounts> {
    Ok(client.json::<FetchSummary>(&Call::skill(skill, &["fetches", "summary"]))?.of(version))
}

fn list(
    client: &Client,
    skill: &Reference,
    version: Option<u32>,
    most: usize,
) -> Result<Vec<Fetch>> {
    let query = FetchQuery { version, ..FetchQuery::default() };
    client.items(&Call::skill(skill, &["fetches"]).query(&query), most)
}

fn text(counts: &FetchCounts, items: &[Fetch]) -> String {
    let heads = ["WHO", "VERSION", "FETCHES", "FIRST", "LAST"].map(String::from);
    let minute = |time: &str| time.get(..16).unwrap_or(time).replace('T', " ");
    let rows = items.iter().map(|it| {
        let (first, last) = (minute(&it.first_at), minute(&it.last_at));
        [it.who(), it.version.to_string(), it.count.to_string(), first, last]
    });
    let rows = (!items.is_empty()).then_some(heads).into_iter().chain(rows);
    format!("{}\n{}", visible(&counts.sentence()), table(rows))
}
