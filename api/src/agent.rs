//! Agents: named sets of skills, each with a token of its own.

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, SkillName};

use crate::{PageQuery, form};

/// A set of skills. It reads with its owner's rights, and reaches nothing outside the set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Agent {
    /// Its owner has no other agent of this name.
    pub name: String,
    pub created_at: String,
    /// Right to within a minute. `null` if its token has never been used.
    pub last_used_at: Option<String>,
    /// When its token ends or has ended, which is when the token that made it does.
    #[serde(default)]
    pub expires_at: Option<String>,
    /// By name, and no two have the same.
    #[serde(default)]
    pub skills: Vec<AgentSkill>,
}

/// One skill of an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AgentSkill {
    pub publisher: String,
    pub name: SkillName,
    /// `null` if it follows the latest.
    pub pin: Option<Release>,
    /// The newest version that is not yanked and that the owner may read.
    pub latest: Option<Release>,
    pub state: LinkState,
    /// The publisher's reason, if the agent is pinned to a yanked version.
    pub yanked: Option<String>,
    /// Whether it has `disable-model-invocation`, so that only a person can load it.
    pub prompt_only: bool,
    /// Whether the whole skill was deleted. `latest` is then of a new skill that has its name.
    #[serde(default)]
    pub ended: bool,
}

impl AgentSkill {
    /// What the agent gets on its next request.
    pub fn served(&self) -> Option<Release> {
        self.pin.or(self.latest).filter(|_| self.state == LinkState::Ready)
    }

    /// The newer version that its pin could move to.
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

/// Whether an agent can load one of its skills, and why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkState {
    Ready,
    /// The owner may not read it any more.
    NoAccess,
    /// The pinned version is deleted, or every version is.
    Deleted,
    /// It follows the latest, and every version that is left is yanked.
    Yanked,
    /// The publisher has blocked the pinned version.
    Blocked,
}

impl LinkState {
    /// It goes on from the skill's name: "@acme/notes has been deleted".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Ready => "is ready",
            Self::NoAccess => "may no longer be read by the agent's owner",
            Self::Deleted => "has been deleted",
            Self::Yanked => "has only yanked versions",
            Self::Blocked => "has been blocked by its publisher",
        }
    }
}

/// Which agents to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct AgentQuery {
    /// `@publisher/name`: only the agents that have this skill, each with that skill alone.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(flatten)]
    pub page: PageQuery,
}

/// An agent to make, with all of its skills or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewAgent {
    /// Lower-case ASCII letters, digits and hyphens.
    pub name: String,
    #[serde(default)]
    pub skills: Vec<NewLink>,
}

/// All the skills that an agent is to have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewLinks {
    pub skills: Vec<NewLink>,
}

/// A skill to give an agent.
///
/// With none of `follow`, `version` and `digest`, a skill that the agent has stays as it is, and any
/// other is pinned to its latest version.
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

/// An agent with a token that has just been made. It holds a secret, so it cannot be printed.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IssuedAgent {
    #[serde(flatten)]
    pub details: Agent,
    /// The secret. The registry keeps only its hash, and never shows it again.
    pub token: String,
}

/// One line of an agent's trace. It has no field for content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Load {
    pub at: String,
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    /// Of the package.
    pub digest: Digest,
    /// `null` for the whole package.
    pub file: Option<String>,
    /// Of what was loaded, in bytes.
    pub size: u64,
}

impl Load {
    /// How long a load stays in the trace.
    pub const KEPT_DAYS: u32 = 30;
    /// How many of its newest loads an agent's trace holds.
    pub const KEPT_PER_AGENT: u32 = 10_000;
}

/// How many agents load a skill now, whoever owns them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AgentUsage {
    /// Newest first, without those that no agent loads.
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
    /// How many agents a replace reaches.
    pub fn following(&self) -> u32 {
        self.versions.iter().map(|usage| usage.following).sum()
    }

    /// How many agents a delete of this version reaches, or of the whole skill for `None`.
    pub fn loading(&self, version: Option<u32>) -> u32 {
        let meant = |usage: &&VersionUsage| version.is_none_or(|number| usage.version == number);
        self.versions.iter().filter(meant).map(|usage| usage.following + usage.pinned).sum()
    }
}
