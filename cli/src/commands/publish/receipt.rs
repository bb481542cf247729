//! What a publish did, for people and for programs.

use serde::Serialize;
use skillpin_api::{Access, Listing};
use skillpin_core::{Digest, SkillName};

use crate::terminal::{BAD, FAINT, GOOD, count, one_line, visible};

/// What happened to one skill.
#[derive(Default, Serialize)]
pub struct Row {
    pub path: String,
    pub status: Status,
    pub name: Option<SkillName>,
    pub version: Option<u32>,
    pub digest: Option<Digest>,
    pub access: Option<Access>,
    /// In a dry run: what the store would show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Listing>,
    /// For a new version of a skill: how many agents follow its latest one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following_agents: Option<u32>,
    /// What the check warned of.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Published,
    Unchanged,
    Failed,
    /// Not tried, since the registry had already failed.
    #[default]
    Skipped,
}

#[derive(Serialize)]
pub struct Receipt {
    pub registry: String,
    pub publisher: String,
    pub dry_run: bool,
    pub skills: Vec<Row>,
}

pub fn reach(followers: Option<u32>) -> String {
    let agents = followers.filter(|agents| *agents > 0);
    let agents = agents.map(|agents| count(agents as usize, "following agent"));
    agents.map(|agents| format!(", which affects {agents}")).unwrap_or_default()
}

pub fn text(receipt: &Receipt) -> String {
    let published = if receipt.dry_run { "to publish" } else { "published" };
    let kinds = [
        (Status::Published, published, GOOD),
        (Status::Unchanged, "unchanged", FAINT),
        (Status::Failed, "failed", BAD),
        (Status::Skipped, "not tried", BAD),
    ];
    let place = format!("{}/@{}", receipt.registry, visible(&receipt.publisher));
    let mut text = String::new();
    let mut counts = Vec::new();
    for (status, word, style) in kinds {
        let rows: Vec<_> = receipt.skills.iter().filter(|row| row.status == status).collect();
        for row in &rows {
            let what = match (status, &row.name, row.digest) {
                (Status::Published | Status::Unchanged, Some(name), Some(digest)) => {
                    let version =
                        row.version.map(|number| format!("@{number}")).unwrap_or_default();
                    let reach = reach(row.following_agents);
                    format!("@{}/{name}{version} {digest}{reach}", receipt.publisher)
                }
                _ => row.path.clone(),
            };
            text += &format!("{style}{word}{style:#} {}\n", visible(&what));
            if let (Status::Published, Some(name), Some(access)) = (status, &row.name, row.access) {
                let shown = row.preview.as_ref().map(|listing| one_line(&listing.description));
                let shown = shown.unwrap_or_else(|| format!("{place}/{name}"));
                text += &format!("  {}: {shown}\n", access.id());
            }
        }
        counts.extend((!rows.is_empty()).then(|| format!("{} {word}", rows.len())));
    }
    let skills = count(receipt.skills.len(), "skill");
    let dry = if receipt.dry_run { " This was a dry run." } else { "" };
    text + &format!("{skills} for {place}: {}.{dry}\n", counts.join(", "))
}
