//! `skillpin info`.

use anyhow::Result;
use skillpin_api::{ListingDetail, Version};
use skillpin_core::byte_size;

use crate::client::{Call, Reference};
use crate::commands::args::{Remote, day};
use crate::skill::report::broken_hosts;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{STRONG, in_words, one_line, table};

pub const EXAMPLES: &str = "  \
  skillpin info @acme/draft-notes         The latest version, and the version list
  skillpin info @acme/draft-notes@2       An earlier version
  skillpin info @acme/draft-notes --fetches    Who has fetched it, for its publisher";

/// Show a skill's listing and its versions
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name, optionally with @VERSION or @sha256:HEX
    skill: Reference,
    /// Show who has fetched it and when, if you manage it
    #[arg(long)]
    fetches: bool,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let client = args.remote.client_for(&args.skill)?;
    if args.fetches {
        return super::fetches::show(&args.remote, &client, &args.skill);
    }
    let (mut detail, version) = client.resolve(&args.skill)?;
    if version.number != detail.listing.version.number {
        detail =
            client.json(&Call::skill(&args.skill, &["versions", &version.number.to_string()]))?;
    }
    args.remote.output.print(&detail, |detail| text(&args.skill.skill(), detail))?;
    Ok(ExitStatus::Success)
}

fn withdrawal(version: &Version) -> &'static str {
    if version.blocked { "blocked" } else { "yanked" }
}

const WITHHELD: &str = "the registry forbids one of its capabilities";

/// One row for each kind of capability.
fn can_run(version: &Version) -> Vec<[String; 2]> {
    let kinds = match version.capabilities.as_deref() {
        None => vec!["not known yet".into()],
        Some([]) => vec!["nothing that it declares".into()],
        Some(all) => all.iter().map(|it| format!("{}, {}", it.kind.label(), it.when())).collect(),
    };
    let names = std::iter::once("can run").chain(std::iter::repeat(""));
    names.zip(kinds).map(|(name, kind)| [name.into(), kind]).collect()
}

fn text(skill: &str, detail: &ListingDetail) -> String {
    let (listing, version) = (&detail.listing, &detail.listing.version);
    let mut ask = format!("; ask for it with `skillpin request {skill}`");
    if !detail.readable_versions.is_empty() {
        ask += &format!(", or use version {}", in_words(&detail.readable_versions));
    }
    let kind = if version.instructions_only { ", instructions only" } else { "" };
    let bound = if version.digest.is_some() { "" } else { "up to " };
    let tokens = version.tokens;
    let broken = broken_hosts(version.hosts.iter().map(|(host, verdict)| (*host, *verdict)));
    let provenance = version.provenance.as_ref();
    let source = provenance.and_then(|it| it.source.as_ref());
    let approval = provenance.and_then(|it| it.approved_by.as_ref().zip(it.approved_at.as_ref()));
    let facts = [
        ("digest", version.digest.map(|digest| digest.to_string())),
        ("published by", provenance.map(|it| it.account.clone())),
        ("source", source.map(|it| format!("{it}, {}", it.evidence()))),
        ("workflow", source.and_then(|it| it.workflow.clone())),
        ("run", source.and_then(|it| it.run_url.clone())),
        ("approved by", approval.map(|(who, when)| format!("{who}, on {}", day(when)))),
        ("origin", version.origin.as_ref().map(|it| format!("{it}, as its publisher states"))),
        (withdrawal(version), version.yanked.clone()),
        ("withheld", version.withheld.then(|| WITHHELD.into())),
        (
            "access",
            Some(format!(
                "{}{}",
                listing.access.id(),
                if version.digest.is_some() { "" } else { &ask }
            )),
        ),
        ("note", version.note.clone()),
        ("tags", (!listing.tags.is_empty()).then(|| listing.tags.join(", "))),
        ("licence", listing.license.clone()),
        ("size", Some(format!("{bound}{}{kind}", byte_size(version.size)))),
        (
            "tokens",
            Some(format!(
                "{bound}{} always, {} on use, {} in resources",
                tokens.description, tokens.body, tokens.resources
            )),
        ),
        ("hosts", Some(broken.unwrap_or("loads in all".into()))),
    ];
    let facts = facts.into_iter().filter_map(|(name, fact)| Some([name.into(), fact?]));
    let versions = detail.versions.iter().map(|it| {
        let yanked = it.yanked.as_ref().map(|reason| format!("{}: {reason}", withdrawal(it)));
        [
            it.number.to_string(),
            day(&it.published_at),
            it.digest.map(|digest| digest.to_string()).unwrap_or_default(),
            yanked
                .or(it.withheld.then(|| format!("withheld: {WITHHELD}")))
                .or(it.note.clone())
                .unwrap_or_default(),
        ]
    });
    format!(
        "{STRONG}{skill}@{}{STRONG:#}\n{}\n\n{}\n{STRONG}Versions{STRONG:#}\n{}",
        version.number,
        one_line(&listing.description),
        table(facts.chain(can_run(version))),
        table(versions)
    )
}
