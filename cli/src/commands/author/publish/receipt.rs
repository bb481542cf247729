//! The result of `publish`, as text and as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use skillpin_api::{Access, Listing, VersionOrigin, VersionSource};
use skillpin_core::{Digest, LeftOut, SkillName};

use super::changes::Changes;
use crate::system::terminal::{BAD, FAINT, GOOD, WARNING, count, one_line, visible};

/// What happened to one skill.
#[derive(Default, Serialize)]
pub struct Row {
    pub path: String,
    pub status: Status,
    pub name: Option<SkillName>,
    pub version: Option<u32>,
    pub digest: Option<Digest>,
    pub access: Option<Access>,
    /// The repository that it mirrors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<VersionOrigin>,
    /// The git checkout that it is in, as this command states it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<VersionSource>,
    /// The ID of the review in which it waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<u64>,
    /// In a dry run: what the store would show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Listing>,
    /// For a new version of a skill: how many agents follow its latest one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following_agents: Option<u32>,
    /// The files that are not in the package, each with the reason.
    pub left_out: BTreeMap<String, LeftOut>,
    /// The check's warnings.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Published,
    /// It is published once another person approves it.
    Waiting,
    Unchanged,
    Failed,
    /// The upload was interrupted, and may or may not have arrived.
    Unknown,
    /// Not sent, because the run ended first.
    #[default]
    Skipped,
}

#[derive(Serialize)]
pub struct Receipt {
    pub registry: String,
    pub publisher: String,
    pub dry_run: bool,
    pub skills: Vec<Row>,
    pub passed_over: Vec<PassedOver>,
    /// For a git repository: how it differs from what was published from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upstream: Option<Changes>,
    /// With `--list-missing`: the publisher's skills that the source does not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<SkillName>>,
}

impl Receipt {
    /// Suggests a `skillpin settings` command for skills whose access level may be unintended.
    /// `wanted` is the level in `skillpin.toml`.
    pub fn advice(&self, wanted: Option<Access>) -> String {
        let stands_out = |row: &&Row| match wanted {
            Some(wanted) => row.access.is_some_and(|access| access != wanted),
            None => row.status == Status::Published && row.access == Some(Access::Private),
        };
        let names = self.skills.iter().filter(stands_out).filter_map(|row| row.name.as_ref());
        let publisher = visible(&self.publisher);
        let skills: String = names.map(|name| format!(" @{publisher}/{name}")).collect();
        let (news, level) = match wanted {
            _ if skills.is_empty() || self.dry_run => return String::new(),
            Some(level) => (
                "The `access` of skillpin.toml is for new skills. To apply it to the others",
                level,
            ),
            None => ("A private skill is not in the catalog. To list it", Access::Listed),
        };
        format!("{news}:\n  skillpin settings{skills} --access {}\n", level.id())
    }
}

/// A skill that was found, but is published only if its own folder is given.
#[derive(Serialize)]
pub struct PassedOver {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SkipReason {
    Installed,
    Nested,
    Internal,
}

pub fn followers_note(followers: Option<u32>) -> String {
    let agents = followers.filter(|agents| *agents > 0);
    let agents = agents.map(|agents| count(agents as usize, "following agent"));
    agents.map(|agents| format!(", which affects {agents}")).unwrap_or_default()
}

pub fn text(receipt: &Receipt) -> String {
    let (published, waiting) =
        if receipt.dry_run { ("to publish", "to wait") } else { ("published", "waiting") };
    let kinds = [
        (Status::Published, published, GOOD),
        (Status::Waiting, waiting, WARNING),
        (Status::Unchanged, "unchanged", FAINT),
        (Status::Failed, "failed", BAD),
        (Status::Unknown, "interrupted", BAD),
        (Status::Skipped, "not tried", BAD),
    ];
    let place = format!("{}/@{}", receipt.registry, visible(&receipt.publisher));
    let mut text = String::new();
    let mut counts = Vec::new();
    for (status, word, style) in kinds {
        let rows: Vec<_> = receipt.skills.iter().filter(|row| row.status == status).collect();
        for row in &rows {
            let what = match (status, &row.name, row.digest) {
                (
                    Status::Published | Status::Waiting | Status::Unchanged,
                    Some(name),
                    Some(digest),
                ) => {
                    let version =
                        row.version.map(|number| format!("@{number}")).unwrap_or_default();
                    let followers_note = followers_note(row.following_agents);
                    format!("@{}/{name}{version} {digest}{followers_note}", receipt.publisher)
                }
                _ => row.path.clone(),
            };
            text += &format!("{style}{word}{style:#} {}\n", visible(&what));
            if let (Status::Published, Some(name), Some(access)) = (status, &row.name, row.access) {
                let shown = row.preview.as_ref().map(|listing| one_line(&listing.description));
                let shown = shown.unwrap_or_else(|| format!("{place}/{name}"));
                text += &format!("  {}: {shown}\n", access.id());
            }
            if status == Status::Waiting {
                let page = row.review.map(|id| format!(": {}/reviews/{id}", receipt.registry));
                text += &format!(
                    "  not published until another person approves it{}\n",
                    page.unwrap_or_default()
                );
            }
            if let (Status::Published | Status::Waiting, Some(source)) = (status, &row.source) {
                text += &format!("  from {}\n", visible(&source.to_string()));
            }
        }
        counts.extend((!rows.is_empty()).then(|| format!("{} {word}", rows.len())));
    }
    for name in receipt.missing.iter().flatten() {
        let publisher = visible(&receipt.publisher);
        text += &format!("{WARNING}missing{WARNING:#} @{publisher}/{name} is not in the source\n");
    }
    let skills = count(receipt.skills.len(), "skill");
    let dry = if receipt.dry_run { " This was a dry run." } else { "" };
    let counts = if counts.is_empty() { "nothing to do".into() } else { counts.join(", ") };
    text + &format!("{skills} for {place}: {counts}.{dry}\n")
}
