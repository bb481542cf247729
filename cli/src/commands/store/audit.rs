//! `skillpin audit`.

use std::time::SystemTime;

use anyhow::Result;
use skillpin_api::{AuditEvent, AuditFormat, AuditQuery, Page, PageQuery};

use crate::client::{Call, Client, publisher_name};
use crate::commands::args::{Remote, api_words};
use crate::system::exit::ExitStatus;
use crate::system::terminal;

pub const EXAMPLES: &str = "  \
  skillpin audit --publisher acme         Its publishes, grants and deletions
  skillpin audit -p acme --subject @acme/draft-notes --action version --since 30d
  skillpin audit -p acme --export csv > audit.csv
  skillpin audit                          Your own account's log";

const LISTED: usize = 50;

/// Show or export an audit log, newest first
#[derive(clap::Args)]
pub struct Args {
    /// Show this publisher's log [default: your own account's]
    #[arg(long, short, value_name = "NAME", value_parser = publisher_name)]
    publisher: Option<String>,
    /// Show the whole registry's log (operator only)
    #[arg(long, conflicts_with = "publisher")]
    all: bool,
    /// Only what this account did
    #[arg(long, value_name = "ACCOUNT")]
    actor: Option<String>,
    /// Only this action, such as version.yank, or this group, such as version
    #[arg(long)]
    action: Option<String>,
    /// Only what was done to this skill, version, publisher or account
    #[arg(long)]
    subject: Option<String>,
    /// From this day (2026-01-31), this moment (RFC 3339), or this long ago (7d)
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Up to and including this day or moment, or up to this long ago
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Print every matching event, for a spreadsheet or as JSON Lines
    #[arg(long, value_name = "KIND", value_parser = api_words::<AuditFormat>(["csv", "jsonl"]))]
    export: Option<AuditFormat>,
    /// The maximum number of events [default: 50, or all with --export]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let Args { publisher, actor, action, subject, limit, remote, .. } = args;
    let call = match &publisher {
        Some(publisher) => Call::api(&["publishers", publisher, "audit"]),
        None if args.all => Call::api(&["registry", "audit"]),
        None => Call::api(&["audit"]),
    };
    let (since, until) = (args.since.map(moment), args.until.map(moment));
    let call =
        call.query(&AuditQuery { actor, action, subject, since, until, ..AuditQuery::default() });
    let client = remote.client()?;
    if let Some(format) = args.export {
        export(&client, &call, format, limit.unwrap_or(usize::MAX))?;
        return Ok(ExitStatus::Success);
    }
    let events = client.items(&call, limit.unwrap_or(LISTED))?;
    remote.list(&events, ["TIME", "ACTION", "EVENT"], |it: &AuditEvent| {
        [it.at.clone(), it.action.clone(), it.clone().described().sentence]
    })
}

/// Turns a duration into the moment that long ago. The registry reads anything else.
fn moment(typed: String) -> String {
    let age = humantime::parse_duration(&typed).ok();
    let ago = |age| SystemTime::now().checked_sub(age).filter(|it| *it > SystemTime::UNIX_EPOCH);
    let time = age.map(|age| ago(age).unwrap_or(SystemTime::UNIX_EPOCH));
    time.map_or(typed, |time| humantime::format_rfc3339_millis(time).to_string())
}

/// Prints each page as it arrives. Unlike one long download, a page can be retried.
fn export(client: &Client, call: &Call, format: AuditFormat, mut left: usize) -> Result<()> {
    let (mut text, mut query) = (format.header().to_owned(), PageQuery::default());
    loop {
        let page: Page<AuditEvent> = client.json(&call.clone().query(&query))?;
        for event in page.items.iter().take(left) {
            text += &match format {
                // This also escapes the characters that could control a terminal.
                AuditFormat::Jsonl => terminal::json(event)? + "\n",
                AuditFormat::Csv => format.line(event),
            };
        }
        terminal::print(&std::mem::take(&mut text))?;
        left = left.saturating_sub(page.items.len());
        query.cursor = page.next_cursor;
        if left == 0 || query.cursor.is_none() {
            return Ok(());
        }
    }
}
