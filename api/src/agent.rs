//! Agents: named sets of skills, each with a token of its own.

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, SkillName};

use crate::{ListingDetail, PageQuery, Version, form};

/// A named set of skills. An agent reads with its owner's rights, but only the skills in its set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Agent {
    /// Unique among the owner's agents.
    pub name: String,
    /// The publisher that owns it. `null` for a person's agent.
    #[serde(default)]
    pub publisher: Option<String>,
    /// For a publisher's agent: the account that was shown its token.
    #[serde(default)]
    pub issued_to: Option<String>,
    /// Whether that account has left the publisher or lost its sign-in, while the token still works.
    #[serde(default)]
    pub needs_new_token: bool,
    pub created_at: String,
    /// Accurate to a minute. `null` if the agent's token has never been used.
    pub last_used_at: Option<String>,
    /// When the agent's token expires. A person's agent's does with the token that created it.
    #[serde(default)]
    pub expires_at: Option<String>,
    /// Sorted by name. The names are unique.
    #[serde(default)]
    pub skills: Vec<AgentSkill>,
}

impl Agent {
    /// What routes and commands call it: `name`, or `name@publisher`.
    pub fn id(&self) -> String {
        match &self.publisher {
            Some(publisher) => format!("{}@{publisher}", self.name),
            None => self.name.clone(),
        }
    }

    /// Says who still knows the token, if [`Self::needs_new_token`].
    pub fn token_warning(&self) -> Option<String> {
        let leaver = self.issued_to.as_ref().filter(|_| self.needs_new_token)?;
        Some(format!("{leaver} has left, and may still have the token of {}.", self.id()))
    }
}

/// A request to give one's own agent to a publisher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AgentMove {
    pub publisher: String,
}

/// One skill of an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AgentSkill {
    pub publisher: String,
    pub name: SkillName,
    /// `null` if the agent follows the latest version.
    pub pin: Option<Release>,
    /// The newest version that is not yanked and that the owner may read.
    pub latest: Option<Release>,
    pub state: LinkState,
    /// The publisher's reason, if the agent is pinned to a yanked version.
    pub yanked: Option<String>,
    /// Whether the skill has `disable-model-invocation`, so that only a person can load it.
    pub prompt_only: bool,
    /// Whether the whole skill was deleted. `latest` then belongs to a new skill of the same name.
    #[serde(default)]
    pub ended: bool,
}

impl AgentSkill {
    /// The version that the agent gets on its next request.
    pub fn served(&self) -> Option<Release> {
        self.pin.or(self.latest).filter(|_| self.state == LinkState::Ready)
    }

    /// The latest version, if the pin is outdated.
    pub fn behind(&self) -> Option<Release> {
        let (pin, latest) = self.pin.zip(self.latest)?;
        (!self.ended && latest.version > pin.version && latest.digest != pin.digest)
            .then_some(latest)
    }
}

/// One version of a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Release {
    pub version: u32,
    pub digest: Digest,
}

/// Whether an agent can load one of its skills, or why it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkState {
    Ready,
    /// The agent's owner has lost access to the skill.
    NoAccess,
    /// The pinned version is deleted, or every version is.
    Deleted,
    /// The agent follows the latest version, and every remaining version is yanked.
    Yanked,
    /// The publisher has blocked the pinned version.
    Blocked,
    /// The version has a capability that the registry's settings forbid.
    Withheld,
}

impl LinkState {
    /// Text to put after the skill's name, as in "@acme/notes has been deleted".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Ready => "is ready",
            Self::NoAccess => "may no longer be read by the agent's owner",
            Self::Deleted => "has been deleted",
            Self::Yanked => "has only yanked versions",
            Self::Blocked => "has been blocked by its publisher",
            Self::Withheld => "is withheld, since it has a capability that the registry forbids",
        }
    }
}

/// Which agents to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct AgentQuery {
    /// List this publisher's agents, and not the caller's own.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    /// `@publisher/name`. List only the agents that have this skill, and omit their other skills.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(flatten)]
    pub page: PageQuery,
}

/// A request to create an agent. If any skill cannot be added, the agent is not created.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewAgent {
    /// Lower-case ASCII letters, digits and hyphens. `name@publisher` makes it the publisher's.
    pub name: String,
    #[serde(default)]
    pub skills: Vec<NewLink>,
}

/// Skills for an agent or a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewLinks {
    pub skills: Vec<NewLink>,
}

/// A skill to add to an agent or a set.
///
/// Without `follow`, `version` or `digest`, a skill that is already there is unchanged, and a
/// new one is pinned to its latest version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewLink {
    /// `@publisher/name`.
    pub skill: String,
    /// Follow the latest version.
    #[serde(default, deserialize_with = "form::flag")]
    pub follow: bool,
    /// Pin this version.
    #[serde(default, deserialize_with = "form::scalar")]
    pub version: Option<u32>,
    /// Pin the version that has this digest.
    #[serde(default, deserialize_with = "form::optional")]
    pub digest: Option<Digest>,
}

impl NewLink {
    /// The version of `skill` that this link would newly give an agent that now has `held`. `None`
    /// if the agent's bytes would stay the same, or if the registry would refuse the link.
    pub fn brings<'a>(
        &self,
        held: Option<&AgentSkill>,
        skill: &'a ListingDetail,
    ) -> Option<&'a Version> {
        let is_bare = !self.follow && self.version.is_none() && self.digest.is_none();
        if is_bare && held.is_some_and(|held| !held.ended) {
            return None;
        }
        let version = skill.versions.iter().find(|it| {
            it.digest.is_some_and(|digest| self.digest.is_none_or(|wanted| wanted == digest))
                && self.version.is_none_or(|wanted| wanted == it.number)
                && it.yanked.is_none()
        })?;
        let served = held.and_then(AgentSkill::served).map(|served| served.digest);
        (version.digest != served && !version.withheld).then_some(version)
    }
}

/// An agent, with its new secret token.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IssuedAgent {
    #[serde(flatten)]
    pub details: Agent,
    /// The secret. The registry keeps only its hash, and never shows it again.
    pub token: String,
}

/// One entry in an agent's trace. It never includes the loaded content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Load {
    pub at: String,
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    /// The package's digest.
    pub digest: Digest,
    /// The loaded file, or `null` for the whole package.
    pub file: Option<String>,
    /// The number of bytes loaded.
    pub size: u64,
}

impl Load {
    /// How long a load stays in the trace.
    pub const KEPT_DAYS: u32 = 30;
    /// The maximum number of loads in one agent's trace. The oldest are dropped.
    pub const KEPT_PER_AGENT: u32 = 10_000;
}

/// How many agents currently load a skill, across all owners.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AgentUsage {
    /// Newest first. Versions that no agent loads are omitted.
    pub versions: Vec<VersionUsage>,
}

/// How many agents load one version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct VersionUsage {
    pub version: u32,
    pub following: u32,
    pub pinned: u32,
}

impl AgentUsage {
    /// How many agents a new version would affect.
    pub fn following(&self) -> u32 {
        self.versions.iter().map(|usage| usage.following).sum()
    }

    /// How many agents deleting `version` would affect. `None` means the whole skill.
    pub fn loading(&self, version: Option<u32>) -> u32 {
        let meant = |usage: &&VersionUsage| version.is_none_or(|number| usage.version == number);
        self.versions.iter().filter(meant).map(|usage| usage.following + usage.pinned).sum()
    }
}
