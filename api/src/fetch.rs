//! Who has fetched a skill's versions.

use serde::{Deserialize, Serialize};

use crate::{PageQuery, form};

/// All of one fetcher's fetches of one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fetch {
    pub version: u32,
    pub kind: FetcherKind,
    /// An account's name, or `@publisher` for a publisher's agent or CI identity.
    pub owner: Option<String>,
    /// The name of the agent or the CI identity. `null` if it is someone else's.
    pub name: Option<String>,
    /// How many requests there were for the package or a part of it.
    pub count: u64,
    pub first_at: String,
    pub last_at: String,
}

/// What fetched a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FetcherKind {
    Account,
    Agent,
    Ci,
    /// Everyone who was not signed in.
    Anonymous,
}

impl Fetch {
    /// The header in which a client names the skill, as `@publisher/name`, whose package it wants.
    /// Several skills can have one digest.
    pub const SKILL_HEADER: &str = "skillpin-skill";

    /// What the records cannot show.
    pub const CAVEAT: &str = "Only fetches from this registry are seen. A copy that came from a \
        cache, a mirror or a repository where it is committed is not, so more may be in use.";

    /// Such as "ada", "the agent triager of @acme" or "a CI identity of @globex".
    pub fn who(&self) -> String {
        let owner = self.owner.as_deref().unwrap_or_default();
        let (article, noun) = match self.kind {
            FetcherKind::Account => return owner.into(),
            FetcherKind::Anonymous => return "anonymous".into(),
            FetcherKind::Agent => ("an", "agent"),
            FetcherKind::Ci => ("a", "CI identity"),
        };
        match &self.name {
            Some(name) => format!("the {noun} {name} of {owner}"),
            None => format!("{article} {noun} of {owner}"),
        }
    }
}

/// Which fetches to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FetchQuery {
    /// Only this version, and the skill's others with the same digest.
    #[serde(deserialize_with = "form::scalar", skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(flatten)]
    pub page: PageQuery,
}

/// How many have fetched a skill.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FetchSummary {
    /// For all versions together, counting each fetcher once.
    pub total: FetchCounts,
    /// Newest first, without those that nobody has fetched. Versions with one digest count together.
    pub versions: Vec<VersionFetches>,
}

/// How many have fetched one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct VersionFetches {
    pub version: u32,
    #[serde(flatten)]
    pub counts: FetchCounts,
}

/// The number of fetchers of each kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FetchCounts {
    pub accounts: u64,
    pub agents: u64,
    pub ci: u64,
    /// A number of requests, since anonymous fetchers cannot be told apart.
    pub anonymous: u64,
    pub last_at: Option<String>,
}

impl FetchSummary {
    /// The counts of a version or, for `None`, of the whole skill.
    pub fn of(&self, version: Option<u32>) -> FetchCounts {
        let Some(version) = version else { return self.total.clone() };
        let found = self.versions.binary_search_by(|it| version.cmp(&it.version));
        found.map(|index| self.versions[index].counts.clone()).unwrap_or_default()
    }
}

impl FetchCounts {
    /// Such as "Fetched by 2 accounts and 1 agent, last on 2026-01-31."
    pub fn sentence(&self) -> String {
        let kinds = [
            (self.accounts, "account", "accounts"),
            (self.agents, "agent", "agents"),
            (self.ci, "CI identity", "CI identities"),
            (self.anonymous, "anonymous request", "anonymous requests"),
        ];
        let parts: Vec<_> = (kinds.into_iter().filter(|kind| kind.0 > 0))
            .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
            .collect();
        let day = self.last_at.as_deref().and_then(|time| time.get(..10)).unwrap_or_default();
        match parts.split_last() {
            None => "No fetch is recorded.".into(),
            Some((only, [])) => format!("Fetched by {only}, last on {day}."),
            Some((last, rest)) => {
                format!("Fetched by {} and {last}, last on {day}.", rest.join(", "))
            }
        }
    }
}
