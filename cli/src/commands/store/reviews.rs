//! `skillpin reviews`.

use anyhow::{Context, Result, bail};
use serde_json::json;
use skillpin_api::{Rejection, Review, ReviewApproval, ReviewQuery, ReviewStatus};
use skillpin_core::{Digest, byte_size};

use crate::client::{Call, Client, Reference, verify_package};
use crate::commands::args::{PublisherArg, Remote, day, row_id};
use crate::skill::convert::risks_between;
use crate::skill::diff;
use crate::skill::report::risks;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{STRONG, table, visible};

pub const EXAMPLES: &str = "  \
  skillpin reviews list                                   Uploads that wait for approval
  skillpin reviews show 12                                Its diff, and the command that approves it
  skillpin reviews reject 12 --reason \"It deletes files\"";

/// List, read, approve and reject the uploads that wait for review
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the uploads that wait
    List {
        #[command(flatten)]
        of: PublisherArg,
        /// Include those that no longer wait
        #[arg(long)]
        all: bool,
    },
    /// Show where an upload is from, what it can run, and how it differs from the latest version
    Show(Chosen),
    /// Publish another person's upload
    Approve {
        #[command(flatten)]
        review: Chosen,
        /// The digest that you have read, from `reviews show`
        digest: Digest,
    },
    /// Turn an upload down, and delete its files
    Reject {
        #[command(flatten)]
        review: Chosen,
        /// Why; its author can read this
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Take back your own upload
    Withdraw(Chosen),
}

#[derive(clap::Args)]
struct Chosen {
    /// The review's ID, from `reviews list`
    #[arg(value_parser = row_id)]
    id: u64,
}

impl Chosen {
    fn call(&self, parts: &[&str]) -> Call<'static> {
        Call::api(&[&["reviews", &self.id.to_string()], parts].concat())
    }
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    let client = remote.client()?;
    let decide = |call: Call| {
        let it: Review = client.json(&call)?;
        let version = it.version.map(|number| format!(", as version {number}"));
        let (skill, status) = (skill(&it), it.status.id());
        remote.done(
            &it,
            &format!("The upload of {skill} is {status}{}.", version.unwrap_or_default()),
        )
    };
    match action {
        Action::List { of: PublisherArg { publisher }, all } => {
            let publisher = client.publisher(publisher.as_deref())?;
            let status = (!all).then_some(ReviewStatus::Waiting);
            let query = ReviewQuery { status, ..ReviewQuery::default() };
            let call = Call::api(&["publishers", &publisher, "reviews"]).query(&query);
            let heads = ["ID", "SKILL", "AUTHOR", "DATE", "STATUS"];
            remote.list(&client.items(&call, usize::MAX)?, heads, |it: &Review| {
                [
                    it.id.to_string(),
                    skill(it),
                    it.author.clone(),
                    day(&it.created_at),
                    it.status.id().into(),
                ]
            })
        }
        Action::Show(review) => show(&client, &remote, &review),
        Action::Approve { review, digest } => {
            decide(review.call(&["approve"]).post(&ReviewApproval { digest }))
        }
        Action::Reject { review, reason } => {
            decide(review.call(&["reject"]).post(&Rejection { reason }))
        }
        Action::Withdraw(review) => decide(review.call(&["withdraw"]).post(&json!({}))),
    }
}

fn skill(review: &Review) -> String {
    format!("@{}/{}", review.publisher, review.name)
}

/// Compares the packages here, so that what is shown is surely what the digest names.
fn show(client: &Client, remote: &Remote, chosen: &Chosen) -> Result<ExitStatus> {
    let review: Review = client.json(&chosen.call(&[]))?;
    if review.status != ReviewStatus::Waiting {
        remote.output.print(&json!({ "review": review }), |_| facts(&review, None))?;
        return Ok(ExitStatus::Success);
    }
    let Some(new) = verify_package(&client.bytes(&chosen.call(&["package.zip"]))?, review.digest)
    else {
        bail!("{} sent bytes that are not the package {}", client.address, review.digest)
    };
    let reference: Reference = skill(&review).parse().context("the review names no skill")?;
    let latest =
        client.find(&reference)?.map(|it| it.listing.version).filter(|it| it.yanked.is_none());
    let (from, old) = latest.and_then(|it| Some((it.number, client.mirrored(it.digest?)?))).unzip();

    let name = review.name.as_str();
    let (all, added) = (risks_between(name, None, &new), risks_between(name, old.as_ref(), &new));
    let files = diff::packages(old.as_ref(), &new);
    let result =
        json!({ "review": review, "from": from, "all_risks": all, "risks": added, "files": files });
    remote.output.print(&result, |_| {
        let added = from.map(|_| risks::new_in_version(&added)).unwrap_or_default();
        let next = match review.own {
            true => "You uploaded this digest, so another person must approve it.".into(),
            false => format!(
                "To publish it:\n  skillpin reviews approve {} {}",
                review.id, review.digest
            ),
        };
        let (all, diff) = (risks::text("In the whole skill:", &all), diff::for_review(&files));
        format!("{}\n{all}{added}{diff}\n{next}\n", facts(&review, from))
    })?;
    Ok(ExitStatus::Success)
}

fn facts(review: &Review, from: Option<u32>) -> String {
    let decider = review.decided_by.as_ref().map(|who| format!(" by {who}")).unwrap_or_default();
    let description =
        |text: &String| if text.is_empty() { "(removed)".into() } else { text.clone() };
    let facts = [
        ("status", Some(format!("{}{decider}", review.status.id()))),
        ("reason", review.reason.clone()),
        ("version", review.version.map(|number| number.to_string())),
        ("author", Some(format!("{}, on {}", review.author, day(&review.created_at)))),
        ("source", review.source.as_ref().map(|it| format!("{it}, {}", it.evidence()))),
        ("origin", review.origin.as_ref().map(|it| format!("{it}, as its author states"))),
        ("digest", Some(review.digest.to_string())),
        ("size", Some(byte_size(review.size))),
        ("new access", review.access.map(|access| access.id().into())),
        ("note", review.note.clone()),
        ("new store description", review.store_description.as_ref().map(description)),
        ("credential", review.allow_credentials.then(|| "its author let one pass".into())),
        ("compared with", from.map(|number| format!("version {number}"))),
    ];
    let facts = facts.into_iter().filter_map(|(name, fact)| Some([name.into(), fact?]));
    format!(
        "{STRONG}Review {} of {}{STRONG:#}\n{}",
        review.id,
        visible(&skill(review)),
        table(facts)
    )
}
